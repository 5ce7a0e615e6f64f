#include "files.h"

#include <complex.h>
#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

bool uses_hdf5(void) { return strcmp(test_option("format", "npy"), "h5") == 0; }

lad_err save_buffer(MPI_Comm on, const char *path, lad_buf b) {
#ifdef WITH_HDF5
    if (uses_hdf5()) {
        hid_t file;
        lad_err err = lad_h5_create(on, path, &file);
        if (err) return err;
        err = lad_h5_write(on, file, "data", b);
        CHECK(lad_h5_close(on, &file) == err);
        return err;
    }
#endif
    return lad_save(on, path, b);
}

lad_err load_buffer(const char *path, lad_buf b, bool convert) {
#ifdef WITH_HDF5
    if (uses_hdf5()) {
        hid_t file;
        lad_err err = lad_h5_open(comm, path, &file);
        if (!err) err = lad_h5_read(comm, file, "data", b, .convert = convert);
        CHECK_OK(lad_h5_close(comm, &file));
        return err;
    }
#endif
    return lad_load(comm, path, b, .convert = convert);
}

static char folder[PATH_MAX];

/// A TEST_ALONE has none, unless it asks.
static bool has_job(void) {
    int started, ended;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started && !ended;
}

void enter_folder(void) {
    if (!has_job()) return;
    snprintf(folder, sizeof folder, "files-XXXXXX");
    if (rank == 0) CHECK(mkdtemp(folder));
    CHECK(!lad_bcast(comm, folder) && chdir(folder) == 0);
}

/// Returns their number.
static int visit_files(bool removes) {
    int n = 0;
    MPI_Barrier(comm);
    DIR *entries = rank == 0 ? opendir(".") : NULL;
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        if (removes) CHECK(remove(entry->d_name) == 0);
        n++;
    }
    if (entries) closedir(entries);
    CHECK_OK(lad_bcast(comm, &n));
    return n;
}

int count_files(void) { return visit_files(false); }

void leave_folder(void) {
    if (!has_job()) return;
    visit_files(true);
    CHECK(chdir("..") == 0 && (rank || rmdir(folder) == 0));
}

bool are_same_files(const char *a, const char *b) {
    MPI_Barrier(comm);
    FILE *x = fopen(a, "rb"), *y = fopen(b, "rb");
    bool same = x && y;
    for (int c = 0; same && c != EOF;) same = (c = getc(x)) == getc(y);
    if (x) fclose(x);
    if (y) fclose(y);
    MPI_Barrier(comm);
    return same;
}

void put_file(const char *path, const void *bytes, size_t n) {
    MPI_Barrier(comm);
    FILE *file = rank == 0 ? fopen(path, "wb") : NULL;
    if (file) CHECK(fwrite(bytes, 1, n, file) == n);
    if (file) fclose(file);
    MPI_Barrier(comm);
}

particle particle_number(int i) {
    particle p;
    memset(&p, 0x55 + rank, sizeof p);
    p.alive = i % 2;
    p.id = -i;
    memset(p.name, 0, sizeof p.name);
    snprintf(p.name, sizeof p.name, "p%u", (unsigned)i % 1000);
    for (int k = 0; k < 3; k++) p.position[k] = i + k / 4.0;
    for (int k = 0; k < 2; k++)
        p.details[k].level = (short)(i % 100 + k), p.details[k].wave = i - k * (double complex)I;
    for (int k = 0; k < 4; k++) p.stress[k / 2][k % 2] = (float)(i % 100 * k);
    return p;
}

bool is_particle(const particle *p, int i) {
    const particle q = particle_number(i);
    bool same = p->alive == q.alive && p->id == q.id && memcmp(p->name, q.name, sizeof q.name) == 0;
    for (int k = 0; k < 4; k++)
        same &= p->position[k % 3] == q.position[k % 3] && p->details[k % 2].level == q.details[k % 2].level &&
                p->details[k % 2].wave == q.details[k % 2].wave && p->stress[k / 2][k % 2] == q.stress[k / 2][k % 2];
    return same;
}
