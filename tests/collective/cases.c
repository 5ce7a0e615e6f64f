/* Worked examples, and the cases that the random matrices do not reach. */
#include "support/job.h"
#include "support/mixed.h"

#include <stdlib.h>

enum { MOST_RANKS = 64 };

BEFORE_EACH(count_the_ranks) {
    if (!CHECK(size <= MOST_RANKS)) MPI_Abort(comm, 1);
}

static void on_first(int n, void (*test)(MPI_Comm)) {
    if (size < n) return;
    MPI_Comm few;
    MPI_Comm_split(comm, rank < n ? 0 : MPI_UNDEFINED, rank, &few);
    if (few == MPI_COMM_NULL) return;
    test(few);
    MPI_Comm_free(&few);
}

/// A case for the first n ranks, if there are that many. `few` names their communicator.
#define TEST_ON_FIRST(n, name, few)   \
    static void name(MPI_Comm few);   \
    TEST(name) { on_first(n, name); } \
    static void name(MPI_Comm few)

TEST_ON_FIRST(3, allgatherv_with_an_empty_rank, three) {
    const int values[3][3] = {{1, 2, 3}, {0}, {4, 5}}, lengths[3] = {3, 0, 2};
    lad_vec(int) all = {0};
    lad_vec(size_t) counts = {0}, displs = {0};
    CHECK_OK(lad_allgatherv(three, lad_span(values[rank], lengths[rank]), &all, .recv_counts = &counts,
                            .recv_displs = &displs));
    if (CHECK(all.len == 5 && counts.len == 3 && displs.len == 3)) {
        CHECK_VALUES(int, all.data, 1, 2, 3, 4, 5);
        CHECK_VALUES(size_t, counts.data, 3, 0, 2);
        CHECK_VALUES(size_t, displs.data, 0, 3, 3);
    }
    lad_vec_free(&all);
    lad_vec_free(&counts);
    lad_vec_free(&displs);
}

TEST_ON_FIRST(2, displacements_grow_a_vector, two) {
    const short counts[2] = {2, 1};
    const uint64_t displs[2] = {5, 0};
    const int mine[2] = {10 * rank + 1, 10 * rank + 2};
    lad_vec(int) all = {0};
    CHECK_OK(lad_allgatherv(two, lad_span(mine, 2 - rank), lad_parts_at(&all, counts, displs)));
    if (CHECK(all.len == 7)) CHECK_VALUES(int, all.data, 11, 0, 0, 0, 0, 1, 2);
    lad_vec_free(&all);
}

TEST(text_and_values) {
    lad_vec(char) text = {0};
    CHECK_OK(rank == 0 ? lad_bcastv(comm, "bill of lading") : lad_bcastv(comm, &text));
    CHECK(rank == 0 || (text.len == 14 && strcmp(text.data, "bill of lading") == 0));
    CHECK_OK(lad_allgatherv(comm, lad_str(rank == 0 ? "a" : rank == size - 1 ? "bc" : ""), &text));
    CHECK(text.data && strcmp(text.data, size > 1 ? "abc" : "a") == 0);
    lad_vec_free(&text);

    lad_group pending = {0};
    lad_status status = {0};
    int squares[MOST_RANKS] = {0};
    CHECK_OK(lad_allgather(comm, lad_value(rank * rank), lad_span(squares, size), .async = &pending, .id = 9));
    CHECK(lad_wait_any(&pending, &status) && status.id == 9 && !status.error && status.count == (size_t)size);
    for (int r = 0; r < size; r++) CHECK(squares[r] == r * r);
}

static int bucket_length(int from, int to) { return (from + 2 * to) % 3; }

static void check_bucket(const lad_vec(int) *got, size_t *at, int from) {
    for (int k = 0; k < bucket_length(from, rank); k++, ++*at)
        CHECK(*at < got->len && got->data[*at] == 1000 * from + 10 * rank + k);
}

TEST(buckets) {
    lad_vec(int) buckets[MOST_RANKS] = {0}, got = {0};
    for (int to = 0; to < size; to++)
        for (int k = 0; k < bucket_length(rank, to); k++) CHECK_OK(lad_push(&buckets[to], 1000 * rank + 10 * to + k));
    int counts[MOST_RANKS] = {0};
    for (int from = 0; from < size; from++) counts[from] = bucket_length(from, rank);

    lad_group pending = {0};
    const lad_buf in = lad_buckets(buckets, size);
    CHECK_OK(lad_alltoallv(comm, in, lad_parts(&got, lad_span(counts, size)), .async = &pending));
    CHECK_OK(lad_wait(&pending));
    CHECK_OK(lad_alltoallv(comm, in, &got, .resize = LAD_APPEND));
    CHECK_OK(lad_alltoallv(comm, in, &got, .resize = LAD_APPEND, .sparse = true));
    CHECK_OK(lad_scatterv(comm, in, &got, .resize = LAD_APPEND, .root = size - 1));
    size_t at = 0;
    for (int i = 0; i < 3 * size; i++) check_bucket(&got, &at, i % size);
    check_bucket(&got, &at, size - 1);
    CHECK(at == got.len);
    for (int to = 0; to < size; to++) lad_vec_free(&buckets[to]);
    lad_vec_free(&got);
}

/// Open MPI aborts on 16 ranks if it is given this root's layout as a datatype.
TEST(long_broadcast_from_a_strided_root) {
    enum { N = (2 << 20) / sizeof(int) };
    static int data[2 * N];
    const lad_type *every_other = NULL;
    CHECK_OK(lad_type_vector(N, 1, 2, lad_type_of(int), &every_other));
    const lad_buf sources[] = {lad_slice(data, lad_step(0, 2 * N, 2)), lad_typed(data, 1, every_other)};
    for (int form = 0; form < 2; form++) {
        for (int i = 0; i < 2 * N; i++) data[i] = rank == 0 ? i + form : -1;
        const lad_buf b = rank == 0 ? sources[form] : lad_span(data, N);
        CHECK_OK(lad_bcast(comm, b));
        int wrong = 0;
        for (int i = 0; rank != 0 && i < 2 * N; i++) wrong += data[i] != (i < N ? 2 * i + form : -1);
        CHECK(wrong == 0);
    }
    lad_type_free(&every_other);
}

TEST(columns_of_one_matrix_do_not_overlap) {
    int grid[3][2] = {{1, 0}, {2, 0}, {3, 0}};
    CHECK_OK(lad_allreduce(comm, lad_slice(grid, LAD_ALL, 0), lad_slice(grid, LAD_ALL, 1), LAD_SUM));
    CHECK_VALUES(int, grid, 1, size, 2, 2 * size, 3, 3 * size);
}

TEST(reduce_scatter_in_place_shrinks_a_vector) {
    lad_vec(int) v = {0};
    for (int i = 0; i < 2 * size; i++) CHECK_OK(lad_push(&v, i));
    CHECK_OK(lad_reduce_scatter(comm, &v, &v, LAD_SUM));
    if (CHECK(v.len == 2)) CHECK_VALUES(int, v.data, 2 * rank * size, (2 * rank + 1) * size);
    lad_vec_free(&v);
}

TEST(shuffle_moves_rows) {
    const int rows[3][2] = {{rank, 1}, {rank, 2}, {rank, 3}}, previous = (rank + size - 1) % size;
    const int64_t ranks[3] = {(rank + 1) % size, MPI_PROC_NULL, (rank + 1) % size};
    int got[2][2] = {0};
    CHECK_OK(lad_shuffle(comm, rows, ranks, got));
    CHECK_VALUES(int, got, previous, 1, previous, 3);
}

/// Some lengths of a row have code of their own.
TEST(shuffle_rows_of_every_length) {
    enum { ROWS = 3, LONGEST = 40 };
    const int next = (rank + 1) % size, previous = (rank + size - 1) % size, ranks[ROWS] = {next, MPI_PROC_NULL, next};
    for (int length = 1; length <= LONGEST; length += length < 20 ? 1 : 10) {
        uint8_t rows[ROWS * LONGEST], got[2 * LONGEST] = {0};
        for (int i = 0; i < ROWS * length; i++) rows[i] = (uint8_t)(i + rank);
        CHECK_OK(lad_shuffle(comm, lad_array(rows, ROWS, length), ranks, lad_span(got, 2 * length)));
        for (int i = 0; i < 2 * length; i++) CHECK(got[i] == i + (i < length ? 0 : length) + previous);
    }
}

/// Under a low LADING_COUNT_LIMIT, MPI can count these structs but not their bytes.
TEST_ON_FIRST(2, known_counts_of_whole_structs, two) {
    const int counts[2] = {3, 2}, displs[2] = {3, 0};
    const phasor mine[3] = {{1, rank}, {2, rank}, {3, rank}};
    phasor all[6] = {{0}};
    CHECK_OK(
        lad_allgatherv(two, lad_span(mine, counts[rank]), lad_parts_at(all, counts, displs), .counts_known = true));
    for (int i = 0; i < 6; i++) CHECK(all[i].sign == (i == 2 ? 0 : i % 3 + 1) && all[i].value == (i < 2));
}

TEST(an_operation_must_suit_every_member_of_a_join) {
    int flags = rank + 1;
    double real = rank + 0.5;
    const lad_buf members[] = {lad_buf_of(&flags), lad_buf_of(&real)};
    CHECK_FAILS(lad_allreduce(comm, LAD_IN_PLACE, lad_join(members, 2), LAD_BOR), LAD_ERR_OP, "for the double");
    CHECK_OK(lad_allreduce(comm, LAD_IN_PLACE, lad_join(members, 2), LAD_MAX));
    CHECK(flags == size && real == size - 0.5);
}

/// Each round passes the items to the next rank and drops the last, so an item that strays into another round shows.
static void shuffle_round_after_round(bool sparse) {
    enum { ROUNDS = 12, KEPT = 3 };
    lad_vec(int) items = {0}, ranks = {0};
    for (int i = 0; i < ROUNDS + KEPT; i++) CHECK_OK(lad_push(&items, 100 * rank + i));
    for (int round = 0; round < ROUNDS; round++) {
        CHECK_OK(lad_resize(&ranks, items.len));
        for (size_t i = 0; i < ranks.len; i++) ranks.data[i] = i + 1 < ranks.len ? (rank + 1) % size : MPI_PROC_NULL;
        CHECK_OK(lad_shuffle(comm, &items, &ranks, &items, .sparse = sparse));
    }
    const int origin = 100 * ((rank + ROUNDS * (size - 1)) % size);
    if (CHECK(items.len == KEPT)) CHECK_VALUES(int, items.data, origin, origin + 1, origin + 2);
    lad_vec_free(&items);
    lad_vec_free(&ranks);
}

TEST(shuffles_follow_each_other) { shuffle_round_after_round(false); }

TEST(shuffles_leave_user_messages_alone) {
    const int next = (rank + 1) % size, previous = (rank + size - 1) % size;
    lad_group pending = {0};
    int got = -1;
    for (int tag = 0; tag < 2; tag++) CHECK_OK(lad_send(comm, lad_value(tag - 5), next, .tag = tag, .async = &pending));
    shuffle_round_after_round(true);
    for (int tag = 0; tag < 2; tag++) {
        CHECK_OK(lad_recv(comm, &got, previous, .tag = tag));
        CHECK(got == tag - 5);
    }

    CHECK_OK(lad_recv(comm, &got, MPI_ANY_SOURCE, .tag = MPI_ANY_TAG, .async = &pending));
    shuffle_round_after_round(true);
    CHECK_OK(lad_send(comm, &rank, next));
    CHECK_OK(lad_wait(&pending));
    CHECK(got == previous);
}
