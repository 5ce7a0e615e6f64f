/* Redistributions that are large enough to count their memory, and arrays past 2^31 elements. */
#include "arrays.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    double value;
    char tag;
} tagged;
LAD_STRUCT(tagged, value, tag);

static size_t resident_bytes(void) {
    char line[128] = "", *second = line;
    FILE *file = fopen("/proc/self/statm", "r");
    if (file && fgets(line, sizeof line, file)) strtoul(line, &second, 10);
    if (file) fclose(file);
    return strtoul(second, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE);
}

static lad_grid rows, columns;

static void make_grids(ptrdiff_t n) {
    CHECK_OK(lad_grid_create(comm, lad_shape(n, n + 1), &rows, .ranks = {0, 1}));
    CHECK_OK(lad_grid_create(comm, lad_shape(n, n + 1), &columns, .ranks = {1, 0}));
}

AFTER_EACH(free_the_grids) { CHECK(!lad_grid_free(&rows) && !lad_grid_free(&columns)); }

static void fill(tagged *a, int round) {
    for (ptrdiff_t i = 0; i < rows.count[0] * rows.count[1]; i++)
        a[i] = (tagged){(double)(rows.start[0] * rows.shape[1] + i + round), (char)round};
}

static bool is_transposed(const tagged *t, int round) {
    bool right = true;
    for (ptrdiff_t x = 0; x < columns.count[1]; x++)
        for (ptrdiff_t y = 0; y < columns.count[0]; y++, t++)
            right &= t->value == (double)(y * rows.shape[1] + columns.start[1] + x + round) && t->tag == round;
    return right;
}

#define TRANSPOSED(t) lad_on(&columns, lad_transpose(lad_array(t, columns.count[1], columns.count[0])))

/// MPI takes memory of its own in its first few collectives.
static void warm_up(void) {
    tagged a[64] = {{0}}, t[64];
    make_grids(7);
    for (int i = 0; i < 8; i++) CHECK_OK(lad_redistribute(comm, lad_on(&rows, a + 0), TRANSPOSED(t)));
    CHECK(!lad_grid_free(&rows) && !lad_grid_free(&columns));
}

/// The processes' resident memory counts a channel at both of its ends.
TEST(a_transpose_needs_one_more_block) {
    warm_up();
    make_grids((ptrdiff_t)test_number("length", 1500));
    tagged *a = lad_grid_alloc(&rows, sizeof *a), *t = lad_grid_alloc(&columns, sizeof *t),
           *next = lad_grid_alloc(&columns, sizeof *t);
    lad_free_staging();
    const size_t before = resident_bytes(), block = (size_t)(rows.count[0] * rows.count[1]) * (sizeof(double) + 1);
    for (int round = 0; round < 3; round++) {
        fill(a, round);
        CHECK_OK(lad_redistribute(comm, lad_on(&rows, a), TRANSPOSED(round % 2 ? next : t)));
        CHECK(is_transposed(round % 2 ? next : t, round));
    }
    const size_t ends = test_number("ends", 2),
                 slack = (3 << 20) + (ends == 1 && MPI_VERSION >= 5 ? block / 2 : 0); // MPICH 5 stages too
    if (test_number("measure", 0))
        CHECK(resident_bytes() - before <= ends * block / (size_t)size * (size_t)(size - 1) + slack);
    free(next);
    free(t);
    free(a);
}

/// Rank 0 is a round ahead, while rank 1 waits for it elsewhere.
TEST(a_large_send_does_not_wait_for_its_receiver) {
    make_grids(600);
    tagged *a = lad_grid_alloc(&rows, sizeof *a), *t = lad_grid_alloc(&columns, sizeof *t);
    lad_plan plan = {0};
    CHECK_OK(lad_redistribute(comm, lad_on(&rows, a), TRANSPOSED(t), .plan = &plan));
    CHECK_OK(lad_commit(comm, &plan));
    for (int round = 0; round < 2; round++) {
        fill(a, round);
        CHECK_OK(lad_start(&plan));
        if (size > 1 && rank == 1 && round == 0) CHECK_OK(lad_recv(comm, LAD_NONE, 0));
        if (size > 1 && rank == 0 && round == 1) CHECK_OK(lad_send(comm, LAD_NONE, 1));
        CHECK_OK(lad_wait(&plan));
        CHECK(is_transposed(t, round));
    }
    CHECK_OK(lad_plan_free(&plan));
    free(t);
    free(a);
}

/// Only the pages at the faces are ever touched.
TEST(a_halo_reaches_past_two_billion_cells) {
    const ptrdiff_t n = ((ptrdiff_t)1 << 31) + 5;
    CHECK_OK(lad_grid_create(comm, lad_shape(2, n * size), &rows, .widths = {0, 1}, .periodic = {false, true}));
    const size_t bytes = (size_t)(rows.local[0] * rows.local[1]);
    char(*u)[n + 2] = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (!CHECK(u != MAP_FAILED && rows.count[1] == n)) return;
    u[1][1] = u[1][n] = (char)(1 + rank);
    CHECK_OK(lad_halo(comm, lad_on(&rows, u)));
    CHECK(u[1][0] == 1 + (rank + size - 1) % size && u[1][n + 1] == 1 + (rank + 1) % size);
    CHECK(lad_grid_owner(&rows, 1, -1) == size - 1);
    munmap(u, bytes);
}

/// One message of more than 2^31 bytes, whose receiver has gaps. It needs 7 GiB.
TEST_ALONE(a_redistribution_passes_two_billion_cells) {
    job_begin(MPI_THREAD_SINGLE);
    const ptrdiff_t ny = 1025, nx = (ptrdiff_t)1 << 21;
    CHECK_OK(lad_grid_adopt(comm, lad_shape(0, 0), lad_shape(rank ? 0 : ny, rank ? 0 : nx), &rows));
    CHECK_OK(lad_grid_adopt(comm, lad_shape(0, 0), lad_shape(rank == 1 ? ny : 0, rank == 1 ? nx : 0), &columns,
                            .widths = {0, 1}));
    char *a = lad_grid_alloc(&rows, 1), (*b)[columns.local[1]] = lad_grid_alloc(&columns, 1);
    for (ptrdiff_t y = 0; y < rows.count[0]; y++) a[y * nx + y] = a[y * nx + nx - 1] = 1;
    CHECK_OK(lad_redistribute(comm, lad_on(&rows, a), lad_on(&columns, b)));
    for (ptrdiff_t y = 0; y < columns.count[0]; y++) CHECK(!b[y][y] && b[y][y + 1] && b[y][nx] && !b[y][nx + 1]);
    CHECK(!lad_grid_free(&rows) && !lad_grid_free(&columns));
    free(b);
    free(a);
    job_end();
}
