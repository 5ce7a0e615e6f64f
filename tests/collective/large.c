/* Messages, blocks and displacements of more than 2^31 elements, on 2 ranks and in under 12 GiB.
 * The option power=P makes that 2^P. */
#include "support/job.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ROW = 1 << 12, SHIFT = 1000 };

static size_t n;         ///< elements in a block: a little more than the power of two
static uint8_t *pattern; ///< 2n bytes and some more, the same on both ranks
static uint8_t *out;     ///< 2n bytes
static int other;

static const uint8_t *data_of(int r) { return pattern + r * SHIFT; }

static uint8_t *map(void *at, size_t bytes, int flags, int file) {
    void *p = mmap(at, bytes, PROT_READ | PROT_WRITE, flags | (at ? MAP_FIXED : 0), file, 0);
    if (!p || p == MAP_FAILED) abort();
    return p;
}

/// One small file, mapped again and again, so that inputs take no memory. Its length divides no power of two, so
/// an offset that wrapped finds other bytes.
static void make_pattern(void) {
    const size_t period = 251 * (size_t)sysconf(_SC_PAGESIZE), copies = (2 * n + SHIFT) / period + 1;
    FILE *file = tmpfile();
    if (!file) abort();
    uint64_t seed = 1;
    for (size_t i = 0; i < period; i++) (void)fputc((int)draw(&seed, 255) + 1, file);
    if (fflush(file)) abort();
    pattern = map(NULL, copies * period, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
    for (size_t i = 0; i < copies; i++) map(pattern + i * period, period, MAP_SHARED, fileno(file));
    (void)fclose(file);
}

/// Zeroes the output by giving its memory back.
static void clear_output(void) {
    out = map(out, 2 * n, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
#ifdef MADV_HUGEPAGE
    (void)madvise(out, 2 * n, MADV_HUGEPAGE); // otherwise page faults take most of the time
#endif
}

static bool holds(size_t at, const uint8_t *expected, size_t count) { return memcmp(out + at, expected, count) == 0; }

static bool holds_both(size_t from) { return holds(0, data_of(0) + from, n) && holds(n, data_of(1) + from, n); }

#define MINE(count) lad_span(data_of(rank), count)
#define OUT(count) lad_span(out, count)

static double start;

BEFORE_EACH(start_afresh) {
    clear_output();
    CHECK_OK(lad_barrier(comm)); // both ranks have given their memory back
    start = lad_wtime();
}

AFTER_EACH(show_progress) {
    if (rank == 0) printf("%-34s %5.1f s\n", check_case, lad_wtime() - start);
    (void)fflush(stdout);
}

TEST(send_into_a_vector) {
    lad_vec(uint8_t) got = {0};
    lad_status status = {0};
    CHECK_OK(rank == 0 ? lad_send(comm, MINE(n), 1) : lad_recv(comm, &got, 0, .status = &status));
    CHECK(rank == 0 || (status.count == n && got.len == n && got.data && memcmp(got.data, data_of(0), n) == 0));
    lad_vec_free(&got);
}

TEST(sendrecv) {
    CHECK_OK(lad_sendrecv(comm, MINE(n), other, OUT(n), other));
    CHECK(holds(0, data_of(other), n));
}

TEST(view_in_the_background) {
    lad_group pending = {0};
    lad_status status = {0};
    CHECK_OK(rank == 0 ? lad_send(comm, lad_slice(MINE(n), lad_step(n - 1, -1, -1)), 1, .async = &pending)
                       : lad_recv(comm, OUT(n + 1), 0, .partial = true, .async = &pending));
    CHECK(lad_wait_any(&pending, &status) && !status.error);
    if (rank == 0) return;
    size_t wrong = 0;
    for (size_t i = 0; i < n; i++) wrong += out[i] != pattern[n - 1 - i];
    CHECK(status.count == n && wrong == 0);
}

TEST(bcast) {
    const lad_buf b = rank == 1 ? MINE(n) : OUT(n), back = rank == 0 ? MINE(n) : OUT(n);
    CHECK_OK(lad_bcast(comm, b, .root = 1));
    CHECK_OK(lad_bcastv(comm, back));
    CHECK(holds(0, data_of(other), n));
}

TEST(gather) {
    CHECK_OK(lad_gather(comm, MINE(n), OUT(2 * n), .root = 1));
    CHECK_OK(lad_gatherv(comm, MINE(n), OUT(2 * n)));
    CHECK(holds_both(0));
}

TEST(scatter) {
    CHECK_OK(lad_scatter(comm, MINE(2 * n), OUT(n)));
    CHECK_OK(lad_scatterv(comm, MINE(2 * n), lad_span(out + n, n), .root = 1));
    CHECK(holds_both((size_t)rank * n));
}

TEST(allgather) {
    CHECK_OK(lad_allgather(comm, MINE(n), OUT(2 * n)));
    CHECK(holds_both(0));
}

TEST(allgatherv) {
    CHECK_OK(lad_allgatherv(comm, MINE(rank ? 5 : n), OUT(n + 5)));
    CHECK(holds(0, data_of(0), n) && holds(n, data_of(1), 5));
}

TEST(alltoall) {
    CHECK_OK(lad_alltoall(comm, MINE(2 * n), OUT(2 * n)));
    CHECK(holds_both((size_t)rank * n));
}

/// Only rank 0's block for rank 1 is long, so rank 1 has to be told to use the large method.
static void lopsided_alltoallv(bool sparse, lad_group *group) {
    const size_t counts[2] = {3, rank == 0 ? n : 3}, expected[2] = {rank == 1 ? n : 3, 3};
    CHECK_OK(lad_alltoallv(comm, lad_parts(MINE(2 * n), counts), lad_parts(OUT(2 * n), expected), .sparse = sparse,
                           .async = group, .large = group != NULL));
    if (group) CHECK_OK(lad_wait(group));
    CHECK(holds(0, data_of(0) + 3 * rank, expected[0]) && holds(expected[0], data_of(1) + 3 * rank, 3));
}

TEST(alltoallv) { lopsided_alltoallv(false, NULL); }
TEST(sparse_alltoallv) { lopsided_alltoallv(true, NULL); }
TEST(background_alltoallv) { lopsided_alltoallv(false, &(lad_group){0}); }

TEST(short_blocks_far_apart) {
    const size_t counts[2] = {4, 4}, displs[2] = {2 * n - 4, n};
    const lad_buf in = lad_parts_at(MINE(2 * n), counts, displs), far = lad_parts_at(OUT(2 * n), counts, displs);
    for (int known = 0; known < 2; known++) {
        CHECK_OK(lad_alltoallv(comm, in, far, .counts_known = known, .large = known));
        CHECK(holds(displs[0], data_of(0) + displs[rank], 4) && holds(displs[1], data_of(1) + displs[rank], 4));
        CHECK_OK(lad_allgatherv(comm, MINE(4), far, .counts_known = known, .large = known));
        CHECK(holds(displs[0], data_of(0), 4) && holds(displs[1], data_of(1), 4));
    }
}

/// On a line of two, rank 0's upper neighbour has its second block, which starts past the limit.
TEST(neighbors) {
    MPI_Comm line;
    MPI_Cart_create(comm, 1, &size, (const int[]){false}, 0, &line);
    const size_t at = (size_t)other * n, counts[2] = {n, n};
    const lad_buf parts = lad_parts(OUT(2 * n), counts);
    for (int varying = 0; varying < 2; varying++) {
        CHECK_OK(varying ? lad_neighbor_allgatherv(line, MINE(n), parts)
                         : lad_neighbor_allgather(line, MINE(n), OUT(2 * n)));
        CHECK(holds(at, data_of(other), n));
        CHECK_OK(varying ? lad_neighbor_alltoallv(line, MINE(2 * n), parts)
                         : lad_neighbor_alltoall(line, MINE(2 * n), OUT(2 * n)));
        CHECK(holds(at, data_of(other) + n - at, n));
    }
    MPI_Comm_free(&line);
}

TEST(shuffle) {
    const size_t rows = rank == 0 ? n / ROW : 0;
    lad_vec(int) ranks = {0};
    for (size_t i = 0; i < rows; i++) CHECK_OK(lad_push(&ranks, 1));
    for (int sparse = 0; sparse < 2; sparse++) {
        const lad_buf items = lad_array(data_of(sparse), rows, ROW);
        CHECK_OK(lad_shuffle(comm, items, &ranks, OUT(rank ? n : 0), .sparse = sparse));
        CHECK(rank == 0 || holds(0, data_of(sparse), n));
    }
    lad_vec_free(&ranks);
}

static bool holds_xor(size_t from, size_t count) {
    const uint8_t *a = data_of(0) + from, *b = data_of(1) + from;
    uint8_t difference = 0;
    for (size_t i = 0; i < count; i++) difference |= (uint8_t)(out[i] ^ a[i] ^ b[i]);
    return difference == 0;
}

TEST(reduce) {
    CHECK_OK(lad_reduce(comm, MINE(n), OUT(n), LAD_BXOR, .root = 1));
    CHECK(rank == 0 || holds_xor(0, n));
}

TEST(allreduce) {
    CHECK_OK(lad_allreduce(comm, MINE(n), OUT(n), LAD_BXOR));
    CHECK(holds_xor(0, n));
}

TEST(scan) {
    CHECK_OK(lad_scan(comm, MINE(n), OUT(n), LAD_BXOR));
    CHECK(rank == 0 ? holds(0, data_of(0), n) : holds_xor(0, n));
}

TEST(exscan) {
    CHECK_OK(lad_exscan(comm, MINE(n), OUT(n), LAD_BAND));
    CHECK(rank == 0 ? out[0] == UINT8_MAX && holds(1, out, n - 1) : holds(0, data_of(0), n));
}

TEST(reduce_scatter) {
    const size_t counts[2] = {n, 9};
    CHECK_OK(lad_reduce_scatter(comm, lad_parts(MINE(n + 9), counts), OUT(counts[rank]), LAD_BXOR));
    CHECK(holds_xor((size_t)rank * n, counts[rank]));
}

/// Rank 0 works on the window of rank 1.
TEST(one_sided) {
    MPI_Win win;
    if (!CHECK_OK(lad_win_create(comm, OUT(rank ? n + 8 : 0), &win))) return;
    MPI_Win_fence(0, win);
    if (rank == 0) CHECK_OK(lad_put(win, MINE(n), 1, 0));
    if (rank == 0) CHECK_OK(lad_put(win, lad_span(data_of(1), 8), 1, n));
    MPI_Win_fence(0, win);
    if (rank == 0) CHECK_OK(lad_accumulate(win, lad_span(data_of(1), n), 1, 0, LAD_BXOR));
    MPI_Win_fence(0, win);
    if (rank == 0) CHECK_OK(lad_get(win, OUT(n + 8), 1, 0));
    MPI_Win_fence(0, win);
    CHECK(holds_xor(0, n) && holds(n, data_of(1), 8));
    CHECK_OK(lad_win_free(&win));
}

int main(int argc, char **argv) {
    tests_select(argc, argv);
    job_begin(MPI_THREAD_SINGLE);
    if (!CHECK(size == 2)) MPI_Abort(comm, 1);
    other = 1 - rank;
    n = ((size_t)1 << test_number("power", 31)) + 3 * ROW;
    make_pattern();
    tests_run();
    job_end();
    return tests_status();
}
