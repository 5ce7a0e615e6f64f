/* Which way a buffer takes, and what that does to the staging memory. */
#include "base/pool.h"
#include "transport/bounce.h"

#include "support/job.h"

enum { LIMIT = 4000000, ROWS = 1 << 20 };

static double pairs[ROWS][2], line[ROWS];

/* Where a datatype is faster than packing, for runs of several hundred bytes. */
#if defined(OPEN_MPI)
static const bool views_use_datatypes = true, joins_use_datatypes = true;
#elif defined(MPICH) && MPICH_NUMVERSION < 50000000
static const bool views_use_datatypes = true, joins_use_datatypes = false;
#else
static const bool views_use_datatypes = false, joins_use_datatypes = false;
#endif

/// Both routes speak of packing further on, so only the words that follow the size tell them apart.
static void check_route(lad_buf b, bool by_datatype, int line_number) {
    const char *text = lad_explain(b), *words = by_datatype ? "bytes: a send uses an MPI datatype" : "bytes: packed by";
    check_that(strstr(text, words), __FILE__, line_number, words, text);
}
#define CHECK_ROUTE(b, by_datatype) check_route(b, by_datatype, __LINE__)

TEST(explanations_name_the_path) {
    static double grid[256][256];
    CHECK(strstr(lad_explain(grid), "65536 double, 524288 bytes: contiguous"));
    CHECK(strstr(lad_explain(lad_slice(grid, LAD_ALL, 3)), "fixed kernel"));
    CHECK(strstr(lad_explain(lad_transpose(grid)), "transpose kernel"));
    CHECK(strstr(lad_explain(lad_slice(grid, LAD_ALL, 256)), "index 256 is outside axis 1"));
    CHECK_ROUTE(lad_transpose(grid), false);
    CHECK_ROUTE(lad_slice(grid, LAD_ALL, lad_range(1, 255)), views_use_datatypes);
    CHECK_ROUTE(lad_slice(grid, lad_range(0, 4), lad_range(1, 255)), false); // too short to gain from one
}

typedef struct {
    double position[2];
    char kind;
} padded;
LAD_STRUCT(padded, position, kind);

TEST(structs_take_a_datatype_once_they_outgrow_the_cache) {
    enum { N = 250000 };
    static padded sent[N];
    lad_vec(padded) got = {0};
    for (int i = 0; i < N; i++) sent[i] = (padded){{i, -i}, (char)(i % 100)};
    CHECK_OK(lad_sendrecv(comm, sent, 0, &got, 0));
    size_t right = 0;
    for (size_t i = 0; i < got.len; i++)
        right += got.data[i].position[1] == -(double)i && got.data[i].kind == (char)(i % 100);
    CHECK(right == N && got.len == N);
    lad_vec_free(&got);
#if defined(OPEN_MPI)
    CHECK_ROUTE(lad_span(sent, N), true);
    CHECK_ROUTE(lad_span(sent, N / 2), false);
#endif
}

typedef struct {
    double position[3], velocity[3];
    int64_t id;
} particle;
LAD_STRUCT(particle, position, velocity, id);

TEST(fields_are_packed_at_any_size) {
    enum { N = 140000 };
    static particle sent[N], got[N];
    for (int i = 0; i < N; i++) sent[i] = (particle){{0, 0, i}, {1, 1, 1}, -i};
    lad_group sending = {0};
    CHECK_OK(lad_send(comm, lad_fields(sent, position, id), 0, .async = &sending));
    CHECK_OK(lad_recv(comm, lad_fields(got, position, id), 0));
    CHECK_OK(lad_wait(&sending));
    int right = 0;
    for (int i = 0; i < N; i++) right += got[i].position[2] == i && got[i].id == -i && got[i].velocity[0] == 0;
    CHECK(right == N);
    CHECK_ROUTE(lad_fields(sent, position, id), false);
}

/// The receive makes its datatype or its staging ready before it probes.
TEST(long_rows_are_untouched_by_a_message_of_another_size) {
    enum { SIDE = 730, CELLS = SIDE * SIDE };
    static double grid[SIDE][SIDE + 1];
    const lad_buf inside = lad_slice(grid, LAD_ALL, lad_range(0, SIDE));
    CHECK_ROUTE(inside, views_use_datatypes);
    for (int i = 0; i <= CELLS; i++) line[i] = i + 1;
    lad_group sending = {0};
    const int lengths[] = {CELLS - 1, CELLS + 1, CELLS};
    for (int tag = 0; tag < 3; tag++)
        CHECK_OK(lad_send(comm, lad_span(line, lengths[tag]), 0, .tag = tag, .async = &sending));
    CHECK_FAILS(lad_recv(comm, inside, 0, .tag = MPI_ANY_TAG), LAD_ERR_SIZE, "rank 0 sent");
    CHECK_FAILS(lad_recv(comm, inside, MPI_ANY_SOURCE, .tag = 1), LAD_ERR_TRUNCATE, "rank 0 sent");
    CHECK(grid[0][0] == 0);
    lad_status status;
    CHECK_OK(lad_recv(comm, inside, MPI_ANY_SOURCE, .tag = MPI_ANY_TAG, .status = &status));
    CHECK(status.source == 0 && status.tag == 2 && status.count == CELLS);
    CHECK(grid[0][0] == 1 && grid[0][SIDE] == 0 && grid[SIDE - 1][SIDE - 1] == (double)CELLS);
    CHECK_OK(lad_wait(&sending));
}

/// Only some CPUs reserve a bounce buffer, so this brings its own.
TEST(a_bounced_piece_lands_at_any_alignment) {
    enum { PIECE = 2000, GUARD = 2 * LAD_CACHE_LINE };
    const lad_buf column = lad_slice(pairs, lad_range(0, PIECE), 0);
    lad_arena arena = {0};
    lad_data data;
    for (int i = 0; i < PIECE; i++) line[i] = pairs[i][0] = 1.0 / (i + 3);
    CHECK_OK(lad_engine_open(&data, &column, LAD_READ, (lad_arg){0}, &arena));
    const lad_bounce bounce = {lad_arena_zeroed(&arena, PIECE + LAD_CACHE_LINE, 1), PIECE};
    for (size_t at = 0; at <= LAD_CACHE_LINE; at++) {
        char packed[PIECE + GUARD] = {0}, expected[PIECE + GUARD] = {0};
        memcpy(expected + at, (char *)line + 3 * at, PIECE - at % 2);
        CHECK_OK(lad_pack_for_peer(&bounce, (lad_portion){&data, 3 * at, PIECE - at % 2, packed + at, false, NULL}));
        CHECK(memcmp(packed, expected, sizeof packed) == 0);
    }
    CHECK(bounce.bytes[PIECE / 2] || bounce.bytes[PIECE / 2 + 1]);
    lad_arena_free(&arena);
}

/// A join's datatype holds addresses, and is kept when the join comes again. Others of its shape must not get it.
TEST(joins_keep_their_own_places) {
    enum { ARRAYS = 3, HEIGHT = 64, WIDTH = 80 };
    static double arrays[ARRAYS][HEIGHT][WIDTH], got[2][HEIGHT][WIDTH - 2];
    for (int round = 0; round < 4 * ARRAYS; round++) {
        const int first = round / 4, second = (first + 1) % ARRAYS;
        arrays[first][1][1] = round + 1;
        arrays[second][HEIGHT - 1][WIDTH - 2] = -round - 1;
        const lad_buf members[2] = {lad_slice(arrays, first, LAD_ALL, lad_range(1, WIDTH - 1)),
                                    lad_slice(arrays, second, LAD_ALL, lad_range(1, WIDTH - 1))};
        CHECK_OK(lad_sendrecv(comm, lad_join(members, 2), 0, got, 0));
        CHECK(got[0][1][0] == round + 1 && got[1][HEIGHT - 1][WIDTH - 3] == -round - 1);
        CHECK_ROUTE(lad_join(members, 2), joins_use_datatypes);
    }
}

/// Stages 8 * rows bytes, and returns what is idle afterwards.
static size_t idle_after(size_t rows) {
    pairs[rows - 1][1] = (double)rows;
    CHECK_OK(lad_allgather(comm, lad_slice(pairs, lad_range(0, rows), 1), lad_span(line, rows)));
    CHECK(line[rows - 1] == (double)rows);
    return lad_pool_idle_bytes();
}

TEST(staging_is_reused_and_capped) {
    const size_t first = idle_after(100000);
    CHECK(first >= 800000);
    CHECK(idle_after(100000) == first);
    CHECK(idle_after(ROWS) == first); // too large to keep
    for (size_t rows = 50000; rows < 450000; rows += 30000) CHECK(idle_after(rows) <= LIMIT);
}

int main(int argc, char **argv) {
    job_main(argc, argv, MPI_THREAD_SINGLE);
    CHECK(lad_pool_idle_bytes() == 0);
    return tests_status();
}
