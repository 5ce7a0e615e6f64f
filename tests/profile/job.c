/* The programs whose profiles outputs.py reads. A call that it looks for has a line number of its own. */
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for nanosleep

#include <lading.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { N = 4096, REPEATS = 100, THREADS = 4 };

static double from[N][2], to[N][2];
static int rank, ranks, repeats = REPEATS;

static void exchange(MPI_Comm comm) {
    const int next = (rank + 1) % ranks, prev = (rank + ranks - 1) % ranks;
    for (int i = 0; i < repeats; i++)
#line 1000
        lad_sendrecv(comm, lad_slice(from, LAD_ALL, 0), next, lad_slice(to, LAD_ALL, 1), prev);
}

static void exchange_in_a_plan(MPI_Comm comm) {
    lad_plan plan = {0};
    lad_sendrecv(comm, lad_slice(from, LAD_ALL, 0), (rank + 1) % ranks, lad_slice(to, LAD_ALL, 1),
                 (rank + ranks - 1) % ranks, .plan = &plan);
    lad_commit(comm, &plan);
    for (int i = 0; i < 10 * repeats; i++)
#line 2000
        lad_execute(&plan);
    lad_plan_free(&plan);
}

static void everything(MPI_Comm comm) {
    const double begun = MPI_Wtime();
    double three[3] = {0};
    lad_group group = {0};
    lad_timer_start("all");
    for (int i = 0; i < 5; i++) {
#line 3000
        if (rank == 0) lad_send(comm, three, 1);
        if (rank == 1) lad_recv(comm, three, 0);
        lad_sum(comm, i);
        lad_bcast(comm, three, .async = &group);
        lad_wait(&group);
    }
    exchange(comm);
    exchange_in_a_plan(comm);
    lad_timer_start("a \"b\"\\\n\xff \xc3\xa9 and then more than fits a column");
    lad_timer_stop("a \"b\"\\\n\xff \xc3\xa9 and then more than fits a column");
    for (int i = 0; rank == ranks - 1 && i < 128; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "t%d", i);
        lad_timer_start(name);
        lad_timer_stop(name);
    }
    lad_barrier(comm);
    // A hint needs a share of the run, however slow the machine is.
    for (const double late = MPI_Wtime() + 0.9 + (MPI_Wtime() - begun) / 4; rank == 1 && MPI_Wtime() < late;)
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
#line 4000
    lad_barrier(comm);
    lad_timer_stop("all");
}

static void *swap_with_self(void *tag) {
    for (int i = 0, copy; i < 10 * REPEATS; i++) {
        lad_timer_start("thread");
#line 5000
        lad_sendrecv(MPI_COMM_SELF, &i, 0, &copy, 0, .tag = *(const int *)tag);
        lad_timer_stop("thread");
    }
    return NULL;
}

static void in_threads(void) {
    static int tags[THREADS] = {0, 1, 2, 3};
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, swap_with_self, &tags[i]);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}

/// Without lad_init. Unless `all`, only rank 0 uses Lading.
static int on_plain_mpi(bool all) {
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#line 6000
    if (all) lad_barrier(MPI_COMM_WORLD);
    if (!all && rank == 0) lad_send(MPI_COMM_WORLD, &rank, 1);
    if (!all && rank == 1) MPI_Recv(&ranks, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 0) lad_timer_start("forgotten");
    return MPI_Finalize();
}

int main(int argc, char **argv) {
    const char *what = argc > 1 ? argv[1] : "";
    if (strcmp(what, "all") == 0 || strcmp(what, "one") == 0) return on_plain_mpi(*what == 'a');
    lad_init(&argc, &argv, .threads = strcmp(what, "threads") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE);
    rank = lad_rank(MPI_COMM_WORLD);
    ranks = lad_size(MPI_COMM_WORLD);
    if (ranks == 1) repeats *= 30; // a hint needs a share of the run, which a busy machine must not take from it
    if (strcmp(what, "everything") == 0) everything(MPI_COMM_WORLD);
    if (strcmp(what, "exchange") == 0) exchange(MPI_COMM_WORLD);
    if (strcmp(what, "plan") == 0) exchange_in_a_plan(MPI_COMM_WORLD);
    if (strcmp(what, "threads") == 0) in_threads();
    for (int i = 0; strcmp(what, "many") == 0 && i < 400007; i++) lad_send(MPI_COMM_WORLD, &i, MPI_PROC_NULL);
    return lad_finalize() != LAD_OK;
}
