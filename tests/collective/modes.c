/* Every collective against plain MPI: at once, in a group and in a plan; within one group, and between two. */
#include "support/job.h"

#include <stdlib.h>

typedef struct {
    double value;
    int count;
} cell;
LAD_STRUCT(cell, value, count);

enum { MOST_RANKS = 8, LONGEST = 1100, ROOM = MOST_RANKS * LONGEST };

typedef enum { AT_ONCE, IN_A_GROUP, IN_A_PLAN } mode;
typedef enum { ARRAY, STRIDED, STRUCTS } form;

static MPI_Comm among;
static int inter, me, local, peers, sources, side, root;
static bool is_root, is_led;
static int n; ///< ints in a block
static form layout;
static bool large;
static lad_group *group;
static lad_plan *plan;

/// Two sets of memory for each side, so that a plan can be rebound. Number i is at value_at(i).
static union {
    int ints[2 * ROOM];
    cell cells[ROOM];
} memory[2][2];
static int set;
static int plain_in[ROOM], plain_out[ROOM], sent[MOST_RANKS], received[MOST_RANKS], sent_at[MOST_RANKS],
    received_at[MOST_RANKS];

static int *value_at(int which, int i) {
    return layout == STRUCTS ? &memory[set][which].cells[i].count
                             : &memory[set][which].ints[layout == STRIDED ? 2 * i : i];
}

static lad_buf view(int which, int length) {
    if (layout == STRUCTS) return lad_span(memory[set][which].cells, length);
    return lad_slice(lad_array(memory[set][which].ints, length, layout == STRIDED ? 2 : 1), LAD_ALL, 0);
}

static lad_buf in(int length) { return view(0, length); }
static lad_buf out(int length) { return view(1, length); }

#define HOW .async = group, .plan = plan
#define KNOWN HOW, .counts_known = group != NULL, .large = group && large

static int line_up(const int *counts, int *at, int ranks) {
    int total = 0;
    for (int r = 0; r < ranks; total += counts[r++]) at[r] = total;
    return total;
}

/// A v call's block from one rank to another. Some are empty.
static int block(int from, int to) { return n * ((from + 2 * to + 1) % 3) / 2; }

/// Sets the counts, where what a rank sends depends on `from` and `to` or not.
static void count_blocks(bool by_sender, bool by_receiver, int *sends, int *receives) {
    for (int r = 0; r < peers; r++) {
        sent[r] = block(by_sender * me, by_receiver * r);
        received[r] = block(by_sender * r, by_receiver * me);
    }
    *sends = line_up(sent, sent_at, peers);
    *receives = line_up(received, received_at, peers);
}

/// In the background the counts must be given.
static lad_buf parted(int length, const int *counts) {
    return group ? lad_parts(out(length), lad_span(counts, peers)) : out(length);
}

/* Each makes the call through Lading, or through plain MPI. */

static void bcast(bool plain) {
    if (plain)
        MPI_Bcast(is_root ? plain_in : plain_out, n, MPI_INT, root, among);
    else
        CHECK_OK(lad_bcast(among, is_root ? in(n) : out(n), .root = root, HOW));
}

static void bcastv(bool plain) {
    if (plain || group)
        bcast(plain);
    else
        CHECK_OK(lad_bcastv(among, is_root ? in(n) : out(n), .root = root, .plan = plan));
}

static void gather(bool plain) {
    if (plain)
        MPI_Gather(plain_in, n, MPI_INT, plain_out, n, MPI_INT, root, among);
    else
        CHECK_OK(lad_gather(among, in(n), out(n * peers), .root = root, HOW));
}

static void scatter(bool plain) {
    if (plain)
        MPI_Scatter(plain_in, n, MPI_INT, plain_out, n, MPI_INT, root, among);
    else
        CHECK_OK(lad_scatter(among, in(n * peers), out(n), .root = root, HOW));
}

/// The second group sends half as much.
static void allgather(bool plain) {
    const int own = side ? n / 2 : n, theirs = inter && !side ? n / 2 : n;
    if (plain)
        MPI_Allgather(plain_in, own, MPI_INT, plain_out, theirs, MPI_INT, among);
    else
        CHECK_OK(lad_allgather(among, in(own), out(theirs * peers), HOW));
}

static void alltoall(bool plain) {
    if (plain)
        MPI_Alltoall(plain_in, n, MPI_INT, plain_out, n, MPI_INT, among);
    else
        CHECK_OK(lad_alltoall(among, in(n * peers), out(n * peers), HOW));
}

static void gatherv(bool plain) {
    int sends, receives;
    count_blocks(true, false, &sends, &receives);
    if (plain)
        MPI_Gatherv(plain_in, *sent, MPI_INT, plain_out, received, received_at, MPI_INT, root, among);
    else
        CHECK_OK(lad_gatherv(among, in(*sent), parted(receives, received), .root = root, KNOWN));
}

static void allgatherv(bool plain) {
    int sends, receives;
    count_blocks(true, false, &sends, &receives);
    if (plain)
        MPI_Allgatherv(plain_in, *sent, MPI_INT, plain_out, received, received_at, MPI_INT, among);
    else
        CHECK_OK(lad_allgatherv(among, in(*sent), parted(receives, received), KNOWN));
}

static void scatterv(bool plain) {
    int sends, receives;
    count_blocks(false, true, &sends, &receives);
    if (plain)
        MPI_Scatterv(plain_in, sent, sent_at, MPI_INT, plain_out, *received, MPI_INT, root, among);
    else
        CHECK_OK(lad_scatterv(among, lad_parts(in(sends), lad_span(sent, peers)), out(*received), .root = root, KNOWN));
}

static void alltoallv(bool plain) {
    int sends, receives;
    count_blocks(true, true, &sends, &receives);
    if (plain)
        MPI_Alltoallv(plain_in, sent, sent_at, MPI_INT, plain_out, received, received_at, MPI_INT, among);
    else
        CHECK_OK(lad_alltoallv(among, lad_parts(in(sends), lad_span(sent, peers)), parted(receives, received), KNOWN));
}

static void shuffle(bool plain) {
    static int to[ROOM];
    int sends, receives;
    count_blocks(true, true, &sends, &receives);
    for (int r = 0; r < peers; r++)
        for (int i = 0; i < sent[r]; i++) to[sent_at[r] + i] = r;
    if (plain || group || plan)
        alltoallv(plain);
    else
        CHECK_OK(lad_shuffle(among, in(sends), lad_span(to, sends), out(receives), .sparse = layout == STRIDED));
}

static void reduce(bool plain) {
    if (plain)
        MPI_Reduce(plain_in, plain_out, n, MPI_INT, MPI_SUM, root, among);
    else
        CHECK_OK(lad_reduce(among, in(n), out(n), LAD_SUM, .root = root, HOW));
}

static void allreduce(bool plain) {
    if (plain)
        MPI_Allreduce(plain_in, plain_out, n, MPI_INT, MPI_MAX, among);
    else
        CHECK_OK(lad_allreduce(among, in(n), out(n), LAD_MAX, HOW));
}

static void reduce_scatter(bool plain) {
    const int each = n / MOST_RANKS * (inter ? peers : 1);
    for (int r = 0; r < local; r++) received[r] = each;
    if (plain)
        MPI_Reduce_scatter(plain_in, plain_out, received, MPI_INT, MPI_SUM, among);
    else
        CHECK_OK(lad_reduce_scatter(among, in(each * local), out(each), LAD_SUM, HOW));
}

static void scan(bool plain) {
    if (plain)
        MPI_Scan(plain_in, plain_out, n, MPI_INT, MPI_SUM, among);
    else
        CHECK_OK(lad_scan(among, in(n), out(n), LAD_SUM, HOW));
}

static void exscan(bool plain) {
    if (plain)
        MPI_Exscan(plain_in, plain_out, n, MPI_INT, MPI_SUM, among);
    else
        CHECK_OK(lad_exscan(among, in(n), out(n), LAD_SUM, HOW));
    if (plain && me == 0) memset(plain_out, 0, (size_t)n * sizeof *plain_out);
}

static void among_neighbors(bool plain) {
    if (plain)
        MPI_Neighbor_alltoall(plain_in, n, MPI_INT, plain_out, n, MPI_INT, among);
    else
        CHECK_OK(lad_neighbor_alltoall(among, in(2 * n), out(2 * n), HOW));
}

static void among_neighbors_v(bool plain) {
    const int length = (me > 0) * n + (me < local - 1) * n;
    if (plain)
        MPI_Neighbor_allgather(plain_in, n, MPI_INT, plain_out, n, MPI_INT, among);
    else
        CHECK_OK(lad_neighbor_allgatherv(
            among, in(n), group || length < 2 * n ? lad_parts(out(2 * n), ((int[]){n, n})) : out(length), HOW));
}

static void fill(int round) {
    for (int i = 0; i < n * sources; i++) {
        *value_at(0, i) = plain_in[i] = 1000 * rank + 7 * round + i;
        *value_at(1, i) = plain_out[i] = -1;
    }
}

static void compare(void (*call)(bool)) {
    call(true);
    bool same = true;
    for (int i = 0; i < n * sources; i++) same &= *value_at(1, i) == plain_out[i];
    CHECK(same);
}

/// A rank may use only one side, or none.
static void rebind(void) {
    for (int which = 0; which < 2; which++) {
        const lad_err err = lad_rebind(plan, &memory[set][which], &memory[!set][which]);
        CHECK(!err || (err == LAD_ERR_ARG && (root < 0 || is_led || is_root)));
    }
    set = !set;
}

static void run(void (*call)(bool), mode how) {
    lad_group g = {0};
    lad_plan p = {0};
    group = how == IN_A_GROUP ? &g : NULL;
    plan = how == IN_A_PLAN ? &p : NULL;
    fill(0);
    call(false);
    CHECK_OK(lad_wait(&g));
    if (plan) CHECK_OK(lad_barrier(among, .plan = plan));
    if (plan) CHECK_OK(lad_commit(among, plan));
    for (int round = 0; plan && round < 3; round++) {
        if (round == 2) rebind();
        fill(round);
        CHECK_OK(lad_execute(plan));
        compare(call);
    }
    if (!plan) compare(call);
    CHECK_OK(lad_plan_free(&p));
    group = NULL;
    plan = NULL;
}

#define NAMED(call) \
    { #call, call }
static const struct {
    const char *name;
    void (*call)(bool);
} calls[] = {NAMED(bcast),    NAMED(bcastv),          NAMED(gather),           NAMED(scatter),        NAMED(allgather),
             NAMED(alltoall), NAMED(gatherv),         NAMED(allgatherv),       NAMED(scatterv),       NAMED(alltoallv),
             NAMED(shuffle),  NAMED(reduce),          NAMED(allreduce),        NAMED(reduce_scatter), NAMED(scan),
             NAMED(exscan),   NAMED(among_neighbors), NAMED(among_neighbors_v)};
enum { CALLS = sizeof calls / sizeof *calls, WITHIN_A_GROUP = 4 };

/// The root is the last rank of one side.
static void run_all(mode first) {
    static const int lengths[] = {0, 16, LONGEST};
    MPI_Comm_test_inter(among, &inter);
    large = test_number("large", 0);
    me = lad_rank(among);
    peers = local = lad_size(among);
    if (inter) MPI_Comm_remote_size(among, &peers);
    sources = size < 2 ? 2 : size;
    for (int turn = 0, c = 0; c < CALLS - (inter ? WITHIN_A_GROUP : 0); c++) {
        for (int k = 0; k < 3 * 3; k++, turn++) {
            const mode how = (mode)(k / 3);
            is_led = !inter || side != turn % 2;
            root = is_led ? peers - 1 : me == local - 1 ? MPI_ROOT : MPI_PROC_NULL;
            is_root = root == (inter ? MPI_ROOT : me);
            n = lengths[k % 3];
            for (layout = ARRAY; how >= first && layout <= STRUCTS; layout++) {
                if (test_number("quick", 0) && (int)layout != (c + k + k / 3) % 3) continue;
                check_context("%s, mode %d, form %d, %d numbers", calls[c].name, how, layout, n);
                run(calls[c].call, how);
            }
        }
    }
    MPI_Comm_free(&among);
}

/// The first `first` ranks are one group.
static void join_groups(int first) {
    MPI_Comm half;
    side = rank >= first;
    MPI_Comm_split(comm, side, 0, &half);
    MPI_Intercomm_create(half, 0, comm, side ? 0 : first, 0, &among);
    MPI_Comm_set_errhandler(among, MPI_ERRORS_RETURN);
    MPI_Comm_free(&half);
}

TEST(in_a_plan) {
    side = 0;
    MPI_Cart_create(comm, 1, &size, (int[]){0}, 0, &among);
    run_all(IN_A_PLAN);
}

TEST(between_groups) {
    if (size < 2) return;
    join_groups(size / 2);
    run_all(AT_ONCE);
}

TEST(groups_exchange_their_own_types) {
    if (size < 2) return;
    join_groups(1);
    lad_vec(float) floats = {0};
    lad_vec(cell) cells = {0};
    const int others = side ? 1 : size - 1;
    CHECK_OK(side ? lad_allgatherv(among, lad_value((float)rank), &cells)
                  : lad_allgatherv(among, lad_value((cell){1, 2}), &floats));
    CHECK(side ? cells.len == 1 && cells.data->count == 2
               : floats.len == (size_t)others && floats.data[others - 1] == (float)others);
    CHECK(lad_sum(among, 1) == others && lad_max(among, (double)rank) == (side ? 0 : others));
    CHECK(lad_exact_sum(among, lad_value(0.5)) == 0.5 * others);
    int x = 1;
    CHECK(!lad_allreduce(among, &x, &x, LAD_SUM) && x == others);
    lad_vec_free(&floats), lad_vec_free(&cells);
    MPI_Comm_free(&among);
}

TEST(a_plan_has_messages_between_groups) {
    if (size < 2) return;
    join_groups(1);
    int own[2][2] = {{0}}, got[MOST_RANKS][2] = {{0}};
    lad_plan p = {0};
    for (int r = 0; r < (side ? 1 : size - 1); r++)
        CHECK_OK(lad_sendrecv(among, lad_slice(own, LAD_ALL, 0), r, got[r], r, .plan = &p));
    CHECK_OK(lad_commit(among, &p));
    for (int round = 0; round < 3; round++) {
        own[1][0] = 10 * rank + round;
        CHECK(!lad_execute(&p) && (side ? got[0][1] == round : got[size - 2][1] == 10 * (size - 1) + round));
    }
    CHECK_OK(lad_plan_free(&p));
    MPI_Comm_free(&among);
}

TEST(what_groups_cannot_do_is_refused) {
    if (size < 2) return;
    join_groups(1);
    int x = 0, y[MOST_RANKS] = {0};
    const int others = side ? 1 : size - 1;
    lad_vec(int) v = {0};
    CHECK_FAILS(lad_scan(among, &x, &x, LAD_SUM), LAD_ERR_COMM, "MPI does not define lad_scan on an intercomm");
    CHECK_FAILS(lad_neighbor_allgather(among, &x, y), LAD_ERR_COMM, "MPI does not define lad_neighbor_allgather");
    CHECK_FAILS(lad_allreduce(among, LAD_IN_PLACE, &x, LAD_SUM), LAD_ERR_BUFFER, "LAD_IN_PLACE on an intercomm");
    CHECK_FAILS(lad_allgather(among, LAD_IN_PLACE, y), LAD_ERR_BUFFER, "LAD_IN_PLACE on an intercomm");
    CHECK_FAILS(lad_allgather(among, &x, &v), LAD_ERR_BUFFER, "call lad_allgatherv");
    CHECK_FAILS(lad_sort(among, &v), LAD_ERR_COMM, "lad_sort does not take an intercommunicator");
    if (test_is_checked()) {
        CHECK_FAILS(lad_bcast(among, &x, .root = side ? 0 : MPI_PROC_NULL), LAD_ERR_MISMATCH, "does not pass MPI_ROOT");
        CHECK_FAILS(lad_bcast(among, &x), LAD_ERR_MISMATCH, "does not pass MPI_ROOT");
        CHECK_FAILS(lad_allgather(among, lad_value(0.5F), lad_span(y, others)), LAD_ERR_TYPE, "float");
        CHECK_FAILS(lad_bcast(among, lad_span(y, 1 + side), .root = side ? 0 : MPI_ROOT), LAD_ERR_SIZE, "has 2 int");
    }
    MPI_Comm_free(&among);
}

TEST(a_plan_sizes_its_vectors_once) {
    lad_vec(int) own = {0}, all = {0}, counts = {0};
    lad_vec(size_t) lengths = {0};
    double x = 0, extremes[2][LONGEST] = {{0}};
    int from_before = -1;
    lad_plan p = {0};
    CHECK_OK(lad_resize(&own, rank + 1));
    CHECK_OK(lad_allgatherv(comm, &own, &all, .recv_counts = &lengths, .plan = &p));
    CHECK_OK(lad_allgather(comm, lad_value(rank), &counts, .plan = &p));
    CHECK_OK(lad_allreduce(comm, &x, &x, LAD_MAX, .plan = &p));
    CHECK_OK(lad_allreduce(comm, LAD_IN_PLACE, extremes[0], LAD_MIN, .plan = &p));
    CHECK_OK(lad_sendrecv(comm, &rank, (rank + 1) % size, &from_before, (rank + size - 1) % size, .plan = &p));
    CHECK(!lad_commit(comm, &p) && all.len == (size_t)(size * (size + 1) / 2) && counts.len == (size_t)size);
    for (int round = 0; round < 3; round++) {
        if (round == 2) CHECK_OK(lad_rebind(&p, extremes[0], extremes[1]));
        own.data[rank] = round, x = rank + round, extremes[round / 2][7] = round - rank;
        CHECK(!lad_execute(&p) && all.data[all.len - 1] == round && x == size - 1 + round);
        CHECK(extremes[round / 2][7] == round + 1 - size && counts.data[size - 1] == size - 1 &&
              lengths.data[rank] == own.len);
    }
    CHECK(from_before == (rank + size - 1) % size);
    lad_push(&all, 0);
    CHECK_FAILS(lad_start(&p), LAD_ERR_STATE, "has moved or changed its length");
    CHECK_OK(lad_plan_free(&p));
    lad_vec_free(&own), lad_vec_free(&all), lad_vec_free(&counts), lad_vec_free(&lengths);
}

TEST(plans_start_in_any_order) {
    lad_plan p[2] = {{0}};
    int x[2] = {1, 100};
    for (int i = 0; i < 2; i++)
        CHECK(!lad_allreduce(comm, lad_span(x + i, 1), lad_span(x + i, 1), LAD_SUM, .plan = &p[i]) &&
              !lad_commit(comm, &p[i]));
    CHECK(!lad_start(&p[rank % 2]) && lad_sum(comm, 1) == size && !lad_start(&p[1 - rank % 2]));
    CHECK(!lad_plan_free(&p[0]) && !lad_plan_free(&p[1]) && x[0] == size && x[1] == 100 * size);
}

#define COMMIT_FAILS(call, code, words)                 \
    do {                                                \
        CHECK_OK(call);                                 \
        CHECK_FAILS(lad_commit(comm, &p), code, words); \
        CHECK_OK(lad_plan_free(&p));                    \
    } while (0)

TEST(a_commit_gives_the_counts) {
    lad_plan p = {0};
    lad_vec(int) all = {0};
    lad_vec(size_t) counts = {0};
    const int own[MOST_RANKS] = {0};
    CHECK_OK(lad_allgatherv(comm, lad_span(own, rank), &all, .recv_counts = &counts, .plan = &p));
    CHECK_OK(lad_commit(comm, &p));
    CHECK(counts.len == (size_t)size && counts.data[size - 1] == (size_t)size - 1);
    CHECK_OK(lad_plan_free(&p));
    lad_vec_free(&all);
    lad_vec_free(&counts);
}

TEST(the_checks_find_an_overlap_after_a_rebind) {
    if (!test_is_checked()) return;
    lad_plan p = {0};
    int sum, most;
    CHECK_OK(lad_allreduce(comm, &rank, &sum, LAD_SUM, .plan = &p));
    CHECK_OK(lad_allreduce(comm, &rank, &most, LAD_MAX, .plan = &p));
    CHECK_OK(lad_commit(comm, &p));
    CHECK_OK(lad_rebind(&p, &sum, &most));
    CHECK_FAILS(lad_execute(&p), LAD_ERR_OVERLAP, "a plan's calls all run at once");
    CHECK_OK(lad_plan_free(&p));
}

TEST(a_commit_compares_the_collectives) {
    lad_plan p = {0};
    lad_group g = {0};
    lad_vec(int) v = {0};
    int x[2] = {0}, y[MOST_RANKS + 1];
    float f[2];
    lad_push(&v, 1);
    CHECK_FAILS(lad_bcast(comm, x, .plan = &p, .async = &g), LAD_ERR_ARG, "either .plan or .async");
    CHECK_FAILS(lad_allgatherv(comm, &v, &v, .plan = &p), LAD_ERR_OVERLAP, "lies in the vector");
    CHECK_FAILS(lad_allgather(comm, x, &v, .plan = &p, .resize = LAD_APPEND), LAD_ERR_ARG, "no .resize");
    CHECK_FAILS(lad_bcast(comm, lad_object(x), .plan = &p), LAD_ERR_ARG, ".plan");
    CHECK_FAILS(lad_allgather(comm, LAD_IN_PLACE, lad_object(&v)), LAD_ERR_BUFFER, "objects take no LAD_IN_PLACE");
    CHECK_OK(lad_allreduce(comm, x, x, LAD_SUM, .plan = &p));
    COMMIT_FAILS(lad_send(comm, x, rank, .plan = &p), LAD_ERR_OVERLAP, "a plan's calls all run at once");
    COMMIT_FAILS(lad_allgatherv(comm, lad_span(x + 0, 1), lad_span(y, size + !rank), .plan = &p), LAD_ERR_SIZE,
                 "lad_allgatherv at modes.c:");
    lad_vec_free(&v);
    if (size < 2) return;
    COMMIT_FAILS(rank ? LAD_OK : lad_barrier(comm, .plan = &p), LAD_ERR_MISMATCH, "has 0 collectives in its plan");
    COMMIT_FAILS(lad_bcast(comm, x, .root = !rank, .plan = &p), LAD_ERR_MISMATCH, "has root 1");
    COMMIT_FAILS(lad_bcast(comm, rank ? lad_buf_of(x) : lad_buf_of(f), .plan = &p), LAD_ERR_TYPE, "float");
    COMMIT_FAILS(lad_allreduce(comm, x, x, rank ? LAD_SUM : LAD_MAX, .plan = &p), LAD_ERR_MISMATCH, "applies LAD_MAX");
}
