/* Collectives that are refused: with which words, and that they change nothing. It needs 3 ranks.
 * Every rank makes every call, so the cross-rank checks may be on. */
#include "support/job.h"

enum { RANKS = 3 };

static const int ones[RANKS] = {1, 1, 1};
static const int in[2 * RANKS] = {1, 2, 3, 4, 5, 6};
static int out[2 * RANKS];
static lad_vec(int) vec;
static lad_group pending;
static MPI_Comm ring;

static void reset_outputs(void) {
    for (int i = 0; i < 2 * RANKS; i++) out[i] = -i;
    CHECK_OK(lad_resize(&vec, 1));
    vec.data[0] = 99;
}

static bool outputs_are_unchanged(void) {
    bool same = vec.len == 1 && vec.data[0] == 99 && lad_pending(&pending) == 0;
    for (int i = 0; i < 2 * RANKS; i++) same &= out[i] == -i;
    reset_outputs();
    return same;
}

#define REFUSED(call, code, words) (CHECK_FAILS(call, code, words), CHECK(outputs_are_unchanged()))

BEFORE_EACH(make_the_ring) {
    if (!CHECK(size == RANKS)) MPI_Abort(comm, 1);
    MPI_Cart_create(comm, 1, &size, (const int[]){true}, 0, &ring);
    reset_outputs();
}

AFTER_EACH(free_the_ring) {
    lad_vec_free(&vec);
    MPI_Comm_free(&ring);
}

TEST(sizes) {
    REFUSED(lad_allgather(comm, in, out), LAD_ERR_SIZE, "'out' holds 6 int, but 3 ranks x 6 need 18");
    REFUSED(lad_allgather(comm, &rank, out, .async = &pending), LAD_ERR_SIZE, "3 ranks x 1 need 3");
    REFUSED(lad_alltoall(comm, lad_span(in, 4), &vec), LAD_ERR_SIZE, "4 int, which do not divide among 3 ranks");
    REFUSED(lad_allgather(comm, LAD_IN_PLACE, lad_span(out, 5)), LAD_ERR_SIZE, "do not divide among 3 ranks");
    REFUSED(lad_allgather(comm, in, &vec, .resize = LAD_NO_RESIZE), LAD_ERR_TRUNCATE, "may not be resized");
    REFUSED(lad_neighbor_allgather(ring, &rank, out), LAD_ERR_SIZE, "2 neighbours x 1 need 2");
    REFUSED(lad_allreduce(comm, in, lad_span(out, 5), LAD_SUM), LAD_ERR_SIZE, "holds 5 int, but 6 int arrive");
    REFUSED(lad_scan(comm, &rank, out, LAD_SUM), LAD_ERR_SIZE, "'out' holds 6 int, but 1 int arrive");
    REFUSED(lad_reduce_scatter(comm, lad_span(in, 5), &vec, LAD_SUM), LAD_ERR_SIZE, "give the shares with lad_parts");
}

TEST(message_names_the_place) {
    char expected[64];
    (void)snprintf(expected, sizeof expected, "refusals.c:%d: lad_allgather on rank %d: ", __LINE__ + 1, rank);
    REFUSED(lad_allgather(comm, in, out), LAD_ERR_SIZE, expected);
}

TEST(types_and_forms) {
    const float real = 1;
    REFUSED(lad_allgather(comm, &real, &vec), LAD_ERR_TYPE, "'&real' holds float, which cannot arrive as the int");
    REFUSED(lad_allreduce(comm, &real, lad_span(out, 1), LAD_SUM), LAD_ERR_TYPE, "cannot arrive as");
    REFUSED(lad_allreduce(comm, in, out, NULL), LAD_ERR_OP, "neither predefined nor made by LAD_OP");
    REFUSED(lad_bcast(comm, &vec), LAD_ERR_BUFFER, "call lad_bcastv");
    REFUSED(lad_scatter(comm, in, &vec), LAD_ERR_BUFFER, "call lad_scatterv");
    REFUSED(lad_alltoall(comm, lad_parts(in, ones), &vec), LAD_ERR_BUFFER, "lad_parts is only for");
    REFUSED(lad_allgatherv(comm, lad_parts(in, ones), &vec), LAD_ERR_BUFFER, "lad_parts is only for");
    REFUSED(lad_allgatherv(comm, in, lad_buckets(&vec, 1)), LAD_ERR_BUFFER, "cannot be an output");
    REFUSED(lad_allgather(comm, lad_slice(in, 6), &vec), LAD_ERR_INDEX, "lad_slice(in, 6)");
    REFUSED(lad_allgather(comm, in, LAD_IN_PLACE), LAD_ERR_BUFFER, "LAD_IN_PLACE is not allowed");
    REFUSED(lad_neighbor_alltoall(ring, LAD_IN_PLACE, out), LAD_ERR_BUFFER, "LAD_IN_PLACE is not allowed");
    REFUSED(lad_allgatherv(comm, LAD_IN_PLACE, out), LAD_ERR_BUFFER, "needs lad_parts");
    CHECK(lad_max(comm, (float _Complex)1) == 0 && lad_last_error()->code == LAD_ERR_OP);
}

TEST(parts) {
    const int negative[RANKS] = {1, -1, 1}, many[RANKS] = {3, 3, 1}, clash[RANKS] = {2, 0, 2}, far[RANKS] = {0, 6, 1};
    const size_t huge[RANKS] = {0, SIZE_MAX / 2, 0};
    REFUSED(lad_alltoallv(comm, lad_parts(in, lad_span(ones, 2)), &vec), LAD_ERR_SIZE,
            "2 counts, but the call needs 3");
    REFUSED(lad_alltoallv(comm, lad_buckets(&vec, 1), out), LAD_ERR_SIZE, "1 buckets, but the call needs 3");
    REFUSED(lad_alltoallv(comm, lad_parts(in, negative), &vec), LAD_ERR_ARG, "count number 1 is -1");
    REFUSED(lad_alltoallv(comm, lad_parts(in, huge), &vec), LAD_ERR_OVERFLOW, "count number 1 overflows");
    REFUSED(lad_alltoallv(comm, lad_parts(in, many), &vec), LAD_ERR_SIZE, "holds 6 int, but its parts need 7 int");
    double real;
    const lad_buf unlike[] = {lad_value(1), lad_value(2.5), lad_value(3)};
    const lad_buf unlike_out[] = {lad_span(out, 1), lad_buf_of(&real), lad_span(out + 1, 1)};
    REFUSED(lad_alltoallv(comm, lad_parts(lad_join(unlike, 3), ones), lad_parts(lad_join(unlike_out, 3), ones)),
            LAD_ERR_SIZE, "a join of different types is one element");
    REFUSED(lad_reduce_scatter(comm, lad_parts(in, many), &vec, LAD_SUM), LAD_ERR_SIZE, "its parts need 7 int");
    REFUSED(lad_allgatherv(comm, &rank, lad_parts_at(out, ones, far)), LAD_ERR_SIZE, "its parts need 7 int");
    REFUSED(lad_allgatherv(comm, &rank, lad_parts_at(&vec, ones, clash)), LAD_ERR_OVERLAP, "overlap");
    REFUSED(lad_allgatherv(comm, in, lad_parts(&vec, ones), .counts_known = true), LAD_ERR_SIZE,
            "which sends 24 bytes");
}

TEST(known_counts_past_an_int_need_large) {
    const size_t counts[RANKS] = {(size_t)1 << 31, (size_t)1 << 31, (size_t)1 << 31};
    const lad_buf repeated = lad_strided(in, 1, counts, ((const ptrdiff_t[]){0}));
    REFUSED(lad_allgatherv(comm, repeated, lad_parts(&vec, counts), .counts_known = true), LAD_ERR_LIMIT,
            "pass .large = true on every rank");
}

TEST(options) {
    REFUSED(lad_bcast(comm, out, .root = RANKS), LAD_ERR_RANK, "the root is 3, but the ranks are 0 to 2");
    REFUSED(lad_reduce(comm, in, out, LAD_SUM, .root = -1), LAD_ERR_RANK, "the root is -1");
    REFUSED(lad_allgather(comm, in, &vec, .resize = (lad_resize_policy)9), LAD_ERR_ARG, ".resize is 9");
    REFUSED(lad_allgatherv(comm, in, &vec, .counts_known = true), LAD_ERR_BUFFER, "'&vec' needs lad_parts");
    REFUSED(lad_alltoallv(comm, in, out, .async = &pending), LAD_ERR_BUFFER, "'out' needs lad_parts");
    REFUSED(lad_alltoallv(comm, in, out, .sparse = true, .async = &pending), LAD_ERR_ARG, "background");
}

TEST(overlap) {
    const lad_buf low = lad_span(out, 3), middle = lad_span(out + 2, 3);
    REFUSED(lad_allreduce(comm, low, middle, LAD_SUM), LAD_ERR_OVERLAP, "input 'low' overlaps the output 'middle'");
    REFUSED(lad_allreduce(comm, lad_span(out + 1, 2), lad_span(out, 2), LAD_SUM), LAD_ERR_OVERLAP, "overlaps");
    REFUSED(lad_scan(comm, lad_slice(out, lad_step(5, -1, -1)), out, LAD_SUM), LAD_ERR_OVERLAP, "overlaps");
    REFUSED(lad_reduce_scatter(comm, out, lad_span(out, 2), LAD_SUM), LAD_ERR_OVERLAP, "overlaps");
    REFUSED(lad_alltoall(comm, out, out), LAD_ERR_OVERLAP, "overlaps");
    REFUSED(lad_allgather(comm, lad_span(out, 2), out), LAD_ERR_OVERLAP, "overlaps");
}

TEST(shuffle) {
    const int ranks[2] = {0, RANKS};
    const double reals[2] = {0, 1};
    REFUSED(lad_shuffle(comm, in, ranks, &vec), LAD_ERR_SIZE, "'ranks' has 2 ranks, but 'in' has 6 items");
    REFUSED(lad_shuffle(comm, lad_span(in, 2), ranks, &vec), LAD_ERR_RANK, "sends item 1 to rank 3");
    REFUSED(lad_shuffle(comm, lad_span(in, 2), ranks, &vec, .sparse = true), LAD_ERR_RANK, "sends item 1 to rank 3");
    REFUSED(lad_shuffle(comm, lad_span(in, 2), reals, &vec), LAD_ERR_TYPE, "'reals'");
}

TEST(communicators) {
    REFUSED(lad_neighbor_allgather(comm, in, &vec), LAD_ERR_COMM, "the communicator has no neighbours");
    MPI_Comm half, inter;
    MPI_Comm_split(comm, rank == 0, rank, &half);
    MPI_Intercomm_create(half, 0, comm, rank == 0, 0, &inter);
    MPI_Comm_set_errhandler(inter, MPI_ERRORS_RETURN);
    REFUSED(lad_exscan(inter, in, out, LAD_SUM), LAD_ERR_COMM, "intercommunicator");
    CHECK(lad_sum(inter, 1) == (rank ? 1 : size - 1));
    MPI_Comm_free(&inter);
    MPI_Comm_free(&half);
}

/// Rank 1 alone finds its output wrong once the counts are in. The others succeed, with the cross-rank checks too.
static void check_late_refusal(lad_err err, lad_err code, const char *words) {
    if (rank == 1)
        REFUSED(err, code, words);
    else
        CHECK_OK(err);
    reset_outputs();
    CHECK(lad_sum(comm, 1) == RANKS);
}

TEST(late_refusals_take_part) {
    enum { LONG = 50000 }; // senders of this much wait for their receiver
    static int block[RANKS * LONG];
    const lad_buf one = lad_span(block, LONG), room = rank == 1 ? lad_buf_of(out) : lad_buf_of(&vec);
    const int counts[RANKS] = {LONG, LONG, 1};
    const lad_resize_policy fixed = rank == 1 ? LAD_NO_RESIZE : LAD_FIT;
    check_late_refusal(lad_gatherv(comm, one, out, .root = 1), LAD_ERR_SIZE, "6 int (24 bytes), but 600000 bytes");
    check_late_refusal(lad_gatherv(comm, one, &vec, .root = 1, .resize = fixed), LAD_ERR_TRUNCATE,
                       "600000 bytes arrive");
    check_late_refusal(lad_gatherv(comm, one, lad_parts(&vec, counts), .root = 1), LAD_ERR_SIZE,
                       "expects 1 int (4 bytes) from rank 2, which sends 200000 bytes");
    check_late_refusal(lad_allgatherv(comm, one, room), LAD_ERR_SIZE, "600000 bytes arrive");
    check_late_refusal(lad_scatterv(comm, block, room), LAD_ERR_SIZE, "200000 bytes arrive");
    check_late_refusal(lad_alltoallv(comm, block, room), LAD_ERR_SIZE, "600000 bytes arrive");
    check_late_refusal(lad_alltoallv(comm, block, room, .sparse = true), LAD_ERR_SIZE, "600000 bytes arrive");
    check_late_refusal(lad_neighbor_allgatherv(ring, one, room), LAD_ERR_SIZE, "400000 bytes arrive");
    check_late_refusal(lad_shuffle(comm, &rank, lad_span(ones, 1), room), LAD_ERR_SIZE, "12 bytes arrive");
    const lad_buf b = rank == 0 ? one : room;
    check_late_refusal(lad_bcastv(comm, b), LAD_ERR_SIZE, "200000 bytes arrive");
}
