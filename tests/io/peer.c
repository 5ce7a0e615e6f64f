/* The C side of peer.py, and the files that releases wrote. The option `folder` says where they are. */
#include "files.h"

#include <complex.h>
#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

enum { ROWS = 5, COLUMNS = 7 };

static void begin(void) {
    job_begin(MPI_THREAD_SINGLE);
    CHECK(chdir(test_option("folder", ".")) == 0);
}

static void check_cells(const char *path, const lad_grid *g) {
    double(*u)[g->local[1]] = lad_grid_alloc(g, sizeof(double));
    CHECK_OK(LOAD(path, lad_on(g, u)));
    for (ptrdiff_t y = 0; y < g->count[0]; y++)
        for (ptrdiff_t x = 0; x < g->count[1]; x++)
            CHECK(u[y + 1][x + 1] == (double)((g->start[0] + y) * COLUMNS + g->start[1] + x));
    free(u);
}

static void check_particles(const char *path) {
    lad_vec(particle) v = {0};
    const lad_share_range share = lad_share(ROWS, size, rank);
    CHECK(!LOAD(path, &v) && (ptrdiff_t)v.len == share.count);
    for (size_t i = 0; i < v.len; i++) CHECK(is_particle(&v.data[i], (int)share.start + (int)i));
    lad_vec_free(&v);
}

static void check_numbers(const char *path, size_t n) {
    lad_vec(double) v = {0};
    CHECK(!LOAD(path, &v) && v.len == (rank ? 0 : n) && (!v.len || v.data[0] == 1));
    lad_vec_free(&v);
}

static void check_refusal(const char *path, const char *words) {
    lad_vec(double) v = {0};
    CHECK(LOAD(path, &v) && !v.len);
    if (!CHECK(strstr(lad_last_error()->message + strlen(path), words))) puts(lad_last_error()->message);
}

/// A file's name says what it holds, or why it is refused.
static void check_files(void) {
    struct dirent **files = NULL;
    lad_grid g;
    CHECK_OK(lad_grid_create(comm, lad_shape(ROWS, COLUMNS), &g, .width = 1));
    const int n = scandir(".", &files, NULL, alphasort);
    int checked = 0;
    for (int i = 0; i < n; free(files[i++])) {
        const char *name = files[i]->d_name, *ending = strrchr(name, '.');
        char words[256];
        if (!ending || strcmp(ending + 1, uses_hdf5() ? "h5" : "npy") != 0) continue;
        check_context("%s", name);
        checked++;
        if (strncmp(name, "cells", 5) == 0)
            check_cells(name, &g);
        else if (strncmp(name, "particles", 9) == 0)
            check_particles(name);
        else if (sscanf(name, "refused %255[^.]", words) == 1)
            check_refusal(name, words);
        else
            check_numbers(name, *name == 'o');
    }
    free((void *)files);
    CHECK(checked >= 2 && !lad_grid_free(&g));
}

typedef struct {
    int steps;
    char *title;
} run;
LAD_STRUCT(run, steps, LAD_TEXT(title));

static void check_object(const char *path) {
#if defined WITH_HDF5 && defined WITH_JSON
    hid_t file;
    run r = {0};
    if (!uses_hdf5()) return;
    CHECK(!lad_h5_open(comm, path, &file) && !lad_h5_read(comm, file, "run", lad_object(&r)) &&
          !lad_h5_close(comm, &file));
    CHECK(r.steps == 3 && r.title && strcmp(r.title, "é") == 0 && !lad_drop(&r));
#endif
    (void)path;
}

TEST_ALONE(reads) {
    begin();
    check_files();
    check_object("cells.h5");
    job_end();
}

static const char *named(const char *stem) {
    static char path[64];
    snprintf(path, sizeof path, "%s.%s", stem, uses_hdf5() ? "h5" : "npy");
    return path;
}

static void write_cells(void) {
    lad_grid g;
    CHECK_OK(lad_grid_create(comm, lad_shape(ROWS, COLUMNS), &g));
    double *u = lad_grid_alloc(&g, sizeof *u);
    for (ptrdiff_t i = 0, n = g.count[1]; i < g.count[0] * n; i++) {
        const ptrdiff_t row = g.start[0] + i / n;
        u[i] = (double)(row * COLUMNS + g.start[1] + i % n);
    }
    CHECK_OK(SAVE(named("cells"), lad_on(&g, u)));
#if defined WITH_HDF5 && defined WITH_JSON
    hid_t file;
    if (uses_hdf5())
        CHECK(!lad_h5_create(comm, "cells.h5", &file) && !lad_h5_write(comm, file, "data", lad_on(&g, u)) &&
              !lad_h5_write(comm, file, "run", lad_object((&(run){3, "é"}))) && !lad_h5_close(comm, &file));
#endif
    CHECK_OK(lad_grid_free(&g));
    free(u);
}

#define SAVE_ONES(stem, T) CHECK_OK(SAVE(named(stem), lad_value((T)1)))

TEST_ALONE(writes) {
    begin();
    write_cells();
    particle p[ROWS];
    const lad_share_range share = lad_share(ROWS, size, rank);
    for (int i = 0; i < share.count; i++) p[i] = particle_number((int)share.start + i);
    CHECK_OK(SAVE(named("particles"), lad_span(p, share.count)));
    SAVE_ONES("bool", bool);
    SAVE_ONES("int8", int8_t);
    SAVE_ONES("uint16", uint16_t);
    SAVE_ONES("int64", int64_t);
    SAVE_ONES("float32", float);
    SAVE_ONES("longdouble", long double);
    SAVE_ONES("complex64", float complex);
    SAVE_ONES("complex128", double complex);
    job_end();
}
