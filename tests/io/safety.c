/* The old file is whole after any failure, and a path is only a path. failures.sh runs the cases that need it. */
#include "files.h"
#include "support/handles.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

IN_EMPTY_FOLDERS

/// `rows` rows of 1000 ints, divided along the last axis.
static lad_err save_generation(const char *path, ptrdiff_t rows, int generation) {
    lad_grid g;
    CHECK_OK(lad_grid_create(comm, lad_shape(rows, 1000), &g, .ranks = {1, 0}));
    int *u = lad_grid_alloc(&g, sizeof *u);
    for (ptrdiff_t i = 0; i < g.count[0] * g.count[1]; i++) u[i] = generation;
    const lad_err err = SAVE(path, lad_on(&g, u));
    lad_grid_free(&g);
    free(u);
    return err;
}

/// The number that fills the file, or -1.
static int generation_of(const char *path) {
    lad_vec(int) v = {0};
    CHECK_OK(LOAD(path, &v));
    int first = v.len ? v.data[0] : -1;
    bool uniform = !lad_bcast(comm, &first);
    for (size_t i = 0; i < v.len; i++) uniform &= v.data[i] == first;
    lad_vec_free(&v);
    return uniform ? first : -1;
}

TEST(a_shorter_file_replaces_a_longer_one) {
    CHECK(!save_generation("a", 50, 1) && !save_generation("a", 3, 2) && !save_generation("b", 3, 2));
    CHECK(are_same_files("a", "b") && count_files() == 2);
}

TEST(a_failure_on_one_rank_leaves_the_old_file) {
    struct rlimit usual;
    CHECK(!save_generation("a", 10, 1) && !getrlimit(RLIMIT_FSIZE, &usual));
    signal(SIGXFSZ, SIG_IGN);
    if (rank == size - 1) setrlimit(RLIMIT_FSIZE, &(struct rlimit){3 << 20, usual.rlim_max});
    CHECK_FAILS(save_generation("a", 1000, 2), LAD_ERR_FILE, "'a': ");
    setrlimit(RLIMIT_FSIZE, &usual);
    CHECK(generation_of("a") == 1 && count_files() == 1);
}

static const char *successor;

/// Stands in for another job, whose save ends just as this rank opens the file.
int MPI_File_open(MPI_Comm on, const char *path, int mode, MPI_Info info, MPI_File *file) {
    if (successor) CHECK(rename(successor, path) == 0);
    successor = NULL;
    return PMPI_File_open(on, path, mode, info, file);
}

TEST(a_load_never_mixes_two_files) {
    lad_vec(int) v = {0};
    CHECK(!save_generation("old", 4, 1) && !save_generation("new", 4, 2));
    if (rank == size - 1) successor = "new";
    CHECK_FAILS(LOAD("old", &v), LAD_ERR_FILE, "'old': it was replaced while the ranks were opening it");
    CHECK(!v.len && generation_of("old") == 2);
}

TEST(permissions_and_links_are_kept) {
    struct stat status;
    const mode_t mask = umask(027);
    CHECK(rank || (symlink("second", "first") == 0 && symlink("target", "second") == 0));
    CHECK(!save_generation("first", 1, 1) && stat("target", &status) == 0 && (status.st_mode & 0777) == 0640);
    MPI_Barrier(comm);
    CHECK(rank || chmod("target", 0604) == 0);
    CHECK(!save_generation("first", 1, 2) && stat("target", &status) == 0 && (status.st_mode & 0777) == 0604);
    CHECK(lstat("first", &status) == 0 && S_ISLNK(status.st_mode) && generation_of("target") == 2 &&
          count_files() == 3);
    umask(mask);
}

TEST(a_path_is_only_a_path) {
    char longest[256] = "";
    memset(longest, 'x', sizeof longest - 1);
    const char *paths[] = {"ufs:a", "12:30 100%s 'ü'\n", longest};
    for (int i = 0; i < 3; i++)
        CHECK(!save_generation(paths[i], 2, i) && access(paths[i], F_OK) == 0 && generation_of(paths[i]) == i);
    CHECK(count_files() == 3);
}

/// In a file system of 1 MiB. The disk fills in the data, and then before a file is begun.
TEST_ALONE(a_full_disk_leaves_the_old_file) {
    job_begin(MPI_THREAD_SINGLE);
    CHECK_OK(save_generation("a", 100, 1));
    CHECK_FAILS(save_generation("a", 3000, 2), LAD_ERR_FILE, "'a': ");
    static int zeros[1 << 18];
    CHECK_FAILS(SAVE("a", zeros), LAD_ERR_FILE, "cannot write");
    FILE *filler = rank == 0 ? fopen("filler", "w") : NULL;
    while (filler && fputs("full", filler) != EOF) continue;
    if (filler) fclose(filler);
    CHECK_FAILS(save_generation("a", 1, 3), LAD_ERR_FILE, "'a': ");
    CHECK(generation_of("a") == 1 && count_files() == 2);
    job_end();
}

/// Checks what the last job left, and then saves until one rank is killed.
TEST_ALONE(a_kill_leaves_a_whole_file) {
    job_begin(MPI_THREAD_SINGLE);
    const size_t microseconds = test_number("after", 0);
    if (access("a", F_OK) == 0 && CHECK(generation_of("a") >= 0) && rank == 0) puts("the file is whole");
    fflush(stdout);
    CHECK_OK(save_generation("a", 2000, 0));
    // Once a rank is dead, any call of the others may fail. The next job judges what they leave.
    if (microseconds) CHECK(freopen("/dev/null", "w", stderr));
    MPI_Barrier(comm);
    timer_t timer;
    if (microseconds && rank == (int)(microseconds % (size_t)size))
        CHECK(!timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL},
                            &timer) &&
              !timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 1000 * (long)microseconds}, NULL));
    for (int generation = 1; microseconds && generation < INT32_MAX; generation++)
        save_generation("a", 2000, generation);
    job_end();
}

/// An array of so many MiB, divided along its last axis.
TEST_ALONE(a_large_array_needs_little_memory) {
    job_begin(MPI_THREAD_SINGLE);
    enter_folder();
    lad_grid g;
    CHECK_OK(lad_grid_create(comm, lad_shape(test_number("mib", 0), 256, 512), &g, .ranks = {1, 1, 0}));
    const ptrdiff_t n = g.count[0] * g.count[1] * g.count[2];
    int64_t *u = lad_grid_alloc(&g, sizeof *u), wrong = 0;
    for (ptrdiff_t i = 0; i < n; i++) u[i] = i * size + rank;
    const long before = peak_kib();
    CHECK_OK(SAVE("a", lad_on(&g, u)));
    memset(u, 0, (size_t)n * sizeof *u);
    CHECK_OK(LOAD("a", lad_on(&g, u)));
    for (ptrdiff_t i = 0; i < n; i++) wrong += u[i] != i * size + rank;
    CHECK(!wrong && peak_kib() - before <= 64 << 10 && !lad_grid_free(&g));

    // The same as one run on each rank.
    CHECK(!SAVE("a", lad_span(u, n)) && (u[n - 1] = 0, !LOAD("a", lad_span(u, n))) &&
          u[n - 1] == (n - 1) * size + rank);
    free(u);
    leave_folder();
    job_end();
}
