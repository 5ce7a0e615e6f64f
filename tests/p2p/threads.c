/* Calls from several threads at once. Each counts its own mistakes. */
#include "ring.h"

#include <pthread.h>

enum { THREADS = 4 };

typedef struct worker {
    pthread_t thread;
    int number, mistakes;
    MPI_Comm own;
    void (*work)(struct worker *);
} worker;

static worker workers[THREADS];
static pthread_barrier_t start;

static int rounds(void) {
#ifdef MPICH // its threads spin too
    return size == 1 ? 10 : 2;
#else
    return 40;
#endif
}

static void *begin_together(void *w) {
    pthread_barrier_wait(&start);
    ((worker *)w)->work(w);
    return NULL;
}

static void in_threads(void (*work)(worker *)) {
    pthread_barrier_init(&start, NULL, THREADS);
    for (worker *w = workers; w < workers + THREADS; w++) {
        w->number = (int)(w - workers);
        w->work = work;
        w->mistakes = 0;
        CHECK(pthread_create(&w->thread, NULL, begin_together, w) == 0);
    }
    for (worker *w = workers; w < workers + THREADS; w++) CHECK(pthread_join(w->thread, NULL) == 0 && !w->mistakes);
    pthread_barrier_destroy(&start);
}

typedef struct {
    short kind;
    padded parts[2];
} unseen;
LAD_STRUCT(unseen, kind, parts);

static void send_unseen_type(worker *w) {
    const unseen mine = {(short)w->number, {{'a', rank, 'b'}, {'c', 2, 'd'}}};
    unseen got = {0};
    MPI_Datatype datatype;
    w->mistakes += lad_sendrecv(comm, &mine, next, &got, prev, .tag = w->number) != LAD_OK;
    w->mistakes += lad_type_to_mpi(lad_type_of(unseen), &datatype) != LAD_OK;
    w->mistakes +=
        lad_sendrecv(comm, lad_fields(&got, parts), next, lad_fields(&got, parts), prev, .tag = w->number) != LAD_OK;
    w->mistakes += got.kind != w->number || got.parts[0].value != (prev + size - 1) % size || got.parts[1].after != 'd';
}

TEST(first_use_of_a_type) { in_threads(send_unseen_type); }

static _Atomic int times_received[THREADS * 40];

static size_t length_for(int tag) { return (size_t)tag * 997 % 3000; }

/// Any thread may get any message, whose length and contents follow from its tag.
static void receive_anything(worker *w) {
    int message[3000];
    lad_vec(int) got = {0};
    for (int round = 0; round < rounds(); round++) {
        const int tag = round * THREADS + w->number;
        lad_group group = {0};
        lad_status status = {0};
        fill(message, length_for(tag), tag);
        w->mistakes += lad_send(comm, lad_span(message, length_for(tag)), next, .tag = tag, .async = &group) != LAD_OK;
        w->mistakes += lad_recv(comm, &got, MPI_ANY_SOURCE, .tag = MPI_ANY_TAG, .status = &status) != LAD_OK;
        w->mistakes += lad_wait(&group) != LAD_OK;
        w->mistakes += got.len != length_for(status.tag) || !counts_up(got.data, got.len, status.tag);
        if (status.tag >= 0) times_received[status.tag]++;
    }
    lad_vec_free(&got);
}

TEST(wildcards_into_vectors) {
    in_threads(receive_anything);
    for (int tag = 0; tag < THREADS * rounds(); tag++) CHECK(times_received[tag] == 1);
}

typedef struct {
    int64_t value, scale;
} digits;
LAD_STRUCT(digits, value, scale);

static void write_after(digits *left, const digits *right) {
    *left = (digits){left->value * right->scale + right->value, left->scale * right->scale};
}
LAD_OP(forwards, digits, write_after);

static void write_before(digits *left, const digits *right) {
    *left = (digits){right->value * left->scale + left->value, left->scale * right->scale};
}
LAD_OP(backwards, digits, write_before);

/// The threads use two operations on one type, so each must get its own.
static void reduce_digits(worker *w) {
    const bool reversed = w->number % 2;
    for (int round = 0; round < rounds(); round++) {
        const digits mine = {rank + round + w->number, 100};
        digits all = {0};
        int64_t expected = 0;
        for (int i = 0; i < size; i++) expected = 100 * expected + (reversed ? size - 1 - i : i) + round + w->number;
        w->mistakes += lad_allreduce(w->own, &mine, &all, reversed ? backwards : forwards) != LAD_OK;
        w->mistakes += all.value != expected;
    }
}

TEST(user_reductions) {
    for (int i = 0; i < THREADS; i++) MPI_Comm_dup(comm, &workers[i].own);
    in_threads(reduce_digits);
    for (int i = 0; i < THREADS; i++) MPI_Comm_free(&workers[i].own);
}

static void fail_differently(worker *w) {
    char expected[40];
    (void)snprintf(expected, sizeof expected, "the destination is %d,", 100 + w->number);
    w->mistakes += lad_last_error()->code != LAD_OK;
    w->mistakes += lad_send(comm, &rank, 100 + w->number) != LAD_ERR_RANK;
    pthread_barrier_wait(&start);
    w->mistakes += !strstr(lad_last_error()->message, expected);
}

TEST(each_has_its_last_error) { in_threads(fail_differently); }

TEST(a_wait_reports_a_receive_that_has_already_failed) {
    static const int four[4]; // its send is waited for after the case
    int two[4] = {0};
    lad_group group = {0};
    POST(four, next);
    MPI_Probe(prev, 0, comm, MPI_STATUS_IGNORE);
    CHECK_OK(lad_recv(comm, lad_span(two, 2), prev, .async = &group));
    CHECK_FAILS(lad_wait(&group), LAD_ERR_TRUNCATE, "2 int");
}

int main(int argc, char **argv) { return job_main(argc, argv, MPI_THREAD_MULTIPLE); }
