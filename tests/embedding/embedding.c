/* Lading inside a larger program, which starts and ends MPI in its own way. */
#include "support/job.h"

#include <stdlib.h>

static bool is_finalized(void) {
    int finalized;
    MPI_Finalized(&finalized);
    return finalized;
}

TEST_ALONE(nested_init) {
    CHECK_OK(lad_init(NULL, NULL));
    job_find_rank();
    for (int library = 0; library < 2; library++) {
        CHECK_OK(lad_init(NULL, NULL));
        CHECK_OK(lad_barrier(MPI_COMM_WORLD));
        CHECK_OK(lad_finalize());
        CHECK(!is_finalized() && lad_sum(MPI_COMM_WORLD, 1) == size);
    }
    CHECK_OK(lad_finalize());
    CHECK(is_finalized());
}

static void require_finalized(void) {
    if (!is_finalized()) _Exit(EXIT_FAILURE);
}

/// Exit handlers run latest first, so Lading's comes before this one.
TEST_ALONE(one_finalize_for_two_inits) {
    CHECK(atexit(require_finalized) == 0);
    CHECK_OK(lad_init(NULL, NULL));
    CHECK_OK(lad_init(NULL, NULL));
    CHECK_OK(lad_finalize());
}

typedef struct {
    double x;
    int n;
} item;
LAD_STRUCT(item, x, n);

/// What a library keeps until MPI ends.
typedef struct {
    MPI_Comm comm;
    lad_plan plan;
    item in, out;
    bool cleaned;
} library;

static void plan_shift(library *l, MPI_Comm on) {
    l->comm = on;
    l->in = (item){0.5, rank};
    CHECK_OK(lad_sendrecv(on, &l->in, (rank + 1) % size, &l->out, (rank + size - 1) % size, .plan = &l->plan));
    CHECK_OK(lad_commit(on, &l->plan));
}

static void use_and_free(library *l) {
    item total = {0};
    CHECK_OK(lad_execute(&l->plan));
    CHECK(l->out.n == (rank + size - 1) % size);
    CHECK_OK(lad_plan_free(&l->plan));
    CHECK_OK(lad_allreduce(l->comm, &l->in, &total, LAD_SUM));
    CHECK(total.x == 0.5 * size && lad_sum(l->comm, 1) == size);
    l->cleaned = true;
}

static int clean_up(MPI_Comm self, int key, void *value, void *unused) {
    (void)self, (void)key, (void)unused;
    use_and_free(value);
    return MPI_SUCCESS;
}

static void hook(library *l) {
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, clean_up, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, l);
    MPI_Comm_free_keyval(&key);
}

/// One hook is set before Lading's first call, and one after.
TEST_ALONE(hooks_under_own_init) {
    library early = {0}, late = {0};
    MPI_Init(NULL, NULL);
    job_find_rank();
    hook(&early);
    plan_shift(&early, MPI_COMM_WORLD);
    plan_shift(&late, MPI_COMM_WORLD);
    hook(&late);
    MPI_Finalize();
    CHECK(early.cleaned && late.cleaned);
}

TEST_ALONE(hook_under_lad_init) {
    library l = {0};
    CHECK_OK(lad_init(NULL, NULL));
    job_find_rank();
    hook(&l);
    plan_shift(&l, MPI_COMM_WORLD);
    CHECK_OK(lad_finalize());
    CHECK(l.cleaned);
}

static int end_library(MPI_Comm self, int key, void *ended, void *unused) {
    (void)self, (void)key, (void)unused;
    CHECK_OK(lad_finalize());
    CHECK_OK(lad_init(NULL, NULL));
    *(bool *)ended = CHECK_OK(lad_finalize());
    return MPI_SUCCESS;
}

/// A library answers its lad_init in a hook, so the program's own lad_finalize is not the last.
TEST_ALONE(finalize_in_a_hook) {
    int key;
    bool ended = false;
    CHECK_OK(lad_init(NULL, NULL));
    CHECK_OK(lad_init(NULL, NULL));
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, end_library, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, &ended);
    CHECK_OK(lad_finalize());
    MPI_Finalize();
    CHECK(ended);
}

static int sum_ranks(MPI_Comm self, int key, void *sum, void *unused) {
    (void)self, (void)key, (void)unused;
    *(int *)sum = lad_sum(MPI_COMM_WORLD, 1);
    return MPI_SUCCESS;
}

TEST_ALONE(first_call_in_a_hook) {
    int key, sum = 0;
    MPI_Init(NULL, NULL);
    job_find_rank();
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, sum_ranks, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, &sum);
    MPI_Finalize();
    CHECK(sum == size);
}

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
TEST_ALONE(sessions) {
    for (int i = 0; i < 2; i++) {
        MPI_Session session;
        MPI_Group group;
        library l = {0};
        MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, &session);
        MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
        MPI_Comm_create_from_group(group, "embedding", MPI_INFO_NULL, MPI_ERRORS_RETURN, &comm);
        MPI_Comm_rank(comm, &rank);
        MPI_Comm_size(comm, &size);
        plan_shift(&l, comm);
        use_and_free(&l);
        CHECK_FAILS(lad_send(comm, &rank, size), LAD_ERR_RANK, "embedding.c:");
        MPI_Comm_free(&comm);
        MPI_Group_free(&group);
        MPI_Session_finalize(&session);
    }
}
#endif

TEST_ALONE(zeroed_comm) {
    static MPI_Comm never_set;
    job_begin(MPI_THREAD_SINGLE);
    lad_send(never_set, &rank, 0);
    job_went_on();
}

/// Rank 1 exists in the world, and the message is one for the short path.
TEST_ALONE(peer_outside_self) {
    const int numbers[2] = {0};
    job_begin(MPI_THREAD_SINGLE);
    if (rank == 0) lad_send(MPI_COMM_SELF, numbers, 1);
    job_went_on();
}

/// Options as a later release's header might have them.
TEST(an_unknown_option_is_refused) {
    struct {
        lad_send_opts known;
        int added;
    } newer;
    memset(&newer, 0, sizeof newer);
    newer.known.size = sizeof newer;
    const lad_buf in = lad_buf_of(&rank);
    CHECK_OK((lad_send)(comm, &in, MPI_PROC_NULL, &newer.known));
    newer.added = 1;
    CHECK_FAILS((lad_send)(comm, &in, MPI_PROC_NULL, &newer.known), LAD_ERR_UNSUPPORTED, "needs a newer release");
}
