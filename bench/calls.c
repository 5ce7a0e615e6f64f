/* What a call costs beside the same exchange in plain MPI, on two ranks. Under LADING_CHECK=1, what the checks cost. */
#include "race.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RANKS = 2 };

typedef struct {
    int rank, n, nobody;
    double x, sum, in[4], out[4], *items;
    int *ranks;
    lad_vec(double) by_mpi, by_lading;
    double *sorted;
} state;

static void ping_by_mpi(void *context) {
    state *s = context;
    if (s->rank == 0) MPI_Send(&s->x, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    MPI_Recv(&s->x, 1, MPI_DOUBLE, !s->rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (s->rank == 1) MPI_Send(&s->x, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
}

/// Under the checks every send is synchronous, so this is the least that those can cost.
static void ping_by_ssend(void *context) {
    state *s = context;
    if (s->rank == 0) MPI_Ssend(&s->x, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    MPI_Recv(&s->x, 1, MPI_DOUBLE, !s->rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (s->rank == 1) MPI_Ssend(&s->x, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
}

static void ping_by_lading(void *context) {
    state *s = context;
    if (s->rank == 0) lad_send(MPI_COMM_WORLD, &s->x, 1);
    lad_recv(MPI_COMM_WORLD, &s->x, !s->rank);
    if (s->rank == 1) lad_send(MPI_COMM_WORLD, &s->x, 0);
}

static void sum_by_mpi(void *context) {
    state *s = context;
    MPI_Allreduce(&s->x, &s->sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void sum_by_lading(void *context) {
    state *s = context;
    lad_allreduce(MPI_COMM_WORLD, &s->x, &s->sum, LAD_SUM);
}

// clang-format off
/* Both ways of making a small call. The ranks take turns as the root, so that none runs ahead. */
#define SMALL_CALL(name, by_mpi, by_lading) \
    static void name##_by_mpi(void *context) { state *s = context; by_mpi; } \
    static void name##_by_lading(void *context) { state *s = context; by_lading; }

#define WORLD MPI_COMM_WORLD
SMALL_CALL(swap, MPI_Sendrecv(s->in, 4, MPI_DOUBLE, !s->rank, 0, s->out, 4, MPI_DOUBLE, !s->rank, 0, WORLD, MPI_STATUS_IGNORE),
           lad_sendrecv(WORLD, s->in, !s->rank, s->out, !s->rank))
SMALL_CALL(bcast, for (int root = 0; root < RANKS; root++) MPI_Bcast(s->out, 4, MPI_DOUBLE, root, WORLD),
           for (int root = 0; root < RANKS; root++) lad_bcast(WORLD, s->out, .root = root))
SMALL_CALL(reduce, for (int root = 0; root < RANKS; root++) MPI_Reduce(s->in, s->out, 4, MPI_DOUBLE, MPI_SUM, root, WORLD),
           for (int root = 0; root < RANKS; root++) lad_reduce(WORLD, s->in, s->out, LAD_SUM, .root = root))
SMALL_CALL(allgather, MPI_Allgather(s->in, 2, MPI_DOUBLE, s->out, 2, MPI_DOUBLE, WORLD),
           lad_allgather(WORLD, lad_span(s->in, 2), s->out))
SMALL_CALL(fold, sum_by_mpi(s), s->sum = lad_sum(WORLD, s->x))
SMALL_CALL(nobody, (MPI_Send(s->in, 4, MPI_DOUBLE, s->nobody, 0, WORLD), MPI_Recv(s->out, 4, MPI_DOUBLE, s->nobody, 0, WORLD, MPI_STATUS_IGNORE)),
           (lad_send(WORLD, s->in, s->nobody), lad_recv(WORLD, s->out, s->nobody)))
// clang-format on

static void async_by_mpi(void *context) {
    state *s = context;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Irecv(s->out, 4, MPI_DOUBLE, !s->rank, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(s->in, 4, MPI_DOUBLE, !s->rank, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, statuses);
}

static void async_by_lading(void *context) {
    state *s = context;
    lad_group both = {0};
    lad_recv(MPI_COMM_WORLD, s->out, !s->rank, .async = &both);
    lad_send(MPI_COMM_WORLD, s->in, !s->rank, .async = &both);
    lad_wait(&both);
}

static void max_by_mpi(void *context) {
    state *s = context;
    MPI_Allreduce(s->items, s->by_mpi.data, s->n, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    s->by_mpi.len = (size_t)s->n;
}

static void max_by_lading(void *context) {
    state *s = context;
    lad_allreduce(MPI_COMM_WORLD, lad_span(s->items, s->n), lad_span(s->by_lading.data, s->n), LAD_MAX);
    s->by_lading.len = (size_t)s->n;
}

/* The plain versions keep their memory between calls, as Lading's vectors do. */

static void gather_by_mpi(void *context) {
    state *s = context;
    int counts[RANKS];
    MPI_Allgather(&s->n, 1, MPI_INT, counts, 1, MPI_INT, MPI_COMM_WORLD);
    const int displs[RANKS] = {0, counts[0]};
    s->by_mpi.len = (size_t)counts[0] + (size_t)counts[1];
    MPI_Allgatherv(s->items, s->n, MPI_DOUBLE, s->by_mpi.data, counts, displs, MPI_DOUBLE, MPI_COMM_WORLD);
}

static void gather_by_lading(void *context) {
    state *s = context;
    lad_allgatherv(MPI_COMM_WORLD, lad_span(s->items, s->n), &s->by_lading);
}

static void shuffle_by_mpi(void *context) {
    state *s = context;
    int sent[RANKS] = {0}, received[RANKS];
    for (int i = 0; i < s->n; i++) sent[s->ranks[i]]++;
    const int starts[RANKS] = {0, sent[0]};
    int next[RANKS] = {0, sent[0]};
    for (int i = 0; i < s->n; i++) s->sorted[next[s->ranks[i]]++] = s->items[i];
    MPI_Alltoall(sent, 1, MPI_INT, received, 1, MPI_INT, MPI_COMM_WORLD);
    const int displs[RANKS] = {0, received[0]};
    s->by_mpi.len = (size_t)received[0] + (size_t)received[1];
    MPI_Alltoallv(s->sorted, sent, starts, MPI_DOUBLE, s->by_mpi.data, received, displs, MPI_DOUBLE, MPI_COMM_WORLD);
}

static void shuffle_by_lading(void *context) {
    state *s = context;
    lad_shuffle(MPI_COMM_WORLD, lad_span(s->items, s->n), lad_span(s->ranks, s->n), &s->by_lading);
}

static void compare(state *s, const char *title, contender *by_mpi, contender *by_lading) {
    double seconds[2];
    race(MPI_COMM_WORLD, MOST_ROUNDS, 2, (contender *[]){by_mpi, by_lading}, s, seconds);
    require(s->by_mpi.len == s->by_lading.len &&
                (!s->by_mpi.len || memcmp(s->by_mpi.data, s->by_lading.data, s->by_mpi.len * sizeof(double)) == 0),
            title);
    if (s->rank == 0)
        printf("%-18s %6d doubles %10.3f %10.3f %8.2f\n", title, s->n, 1e6 * seconds[0], 1e6 * seconds[1],
               seconds[0] / seconds[1]);
}

static void compare_small(state *s, const char *title, contender *by_mpi, contender *by_lading) {
    double results[2][4];
    for (int k = 0; k < 2; k++) {
        for (int i = 0; i < 4; i++) s->out[i] = 10 * s->rank + i;
        (k ? by_lading : by_mpi)(s);
        memcpy(results[k], s->out, sizeof s->out);
    }
    for (int i = 0; i < 4; i++) require(results[0][i] == results[1][i], title);
    compare(s, title, by_mpi, by_lading);
}

int main(int argc, char **argv) {
    enum { MOST = 100000 };
    lad_init(&argc, &argv);
    require(lad_size(MPI_COMM_WORLD) == RANKS, "this runs on 2 ranks");
    state s = {.rank = lad_rank(MPI_COMM_WORLD), .n = 1, .nobody = MPI_PROC_NULL, .x = 1.5, .in = {1, 2, 3, 4}};
    s.items = filled(MOST * sizeof(double), (unsigned)s.rank);
    s.sorted = filled(MOST * sizeof(double), 0);
    s.ranks = filled(MOST * sizeof(int), 5);
    for (int i = 0; i < MOST; i++) s.ranks[i] = s.ranks[i] >> 17 & 1;
    lad_reserve(&s.by_mpi, RANKS * MOST);

    if (s.rank == 0) printf("%-33s %10s %10s %8s\n", "", "MPI, us", "Lading, us", "as fast");
    compare(&s, "round trip", ping_by_mpi, ping_by_lading);
    compare(&s, "MPI_Ssend alone", ping_by_mpi, ping_by_ssend);
    compare(&s, "lad_allreduce", sum_by_mpi, sum_by_lading);
    compare(&s, "lad_sum", fold_by_mpi, fold_by_lading);
    require(s.x == 1.5 && s.sum == 3, "the sum");
    s.n = 4;
    compare_small(&s, "lad_sendrecv", swap_by_mpi, swap_by_lading);
    compare_small(&s, ".async and wait", async_by_mpi, async_by_lading);
    compare_small(&s, "lad_bcast", bcast_by_mpi, bcast_by_lading);
    compare_small(&s, "lad_reduce", reduce_by_mpi, reduce_by_lading);
    compare_small(&s, "lad_allgather", allgather_by_mpi, allgather_by_lading);
    compare_small(&s, "MPI_PROC_NULL", nobody_by_mpi, nobody_by_lading);
    for (s.n = 10; s.n <= MOST; s.n *= 100) compare(&s, "lad_allgatherv", gather_by_mpi, gather_by_lading);
    for (s.n = 10; s.n <= MOST; s.n *= 100) compare(&s, "lad_shuffle", shuffle_by_mpi, shuffle_by_lading);
    for (int i = 0; i < MOST; i++) s.items[i] = (double)((i * 7919 + s.rank * 104729) % 2003 - 1001) / 8;
    lad_reserve(&s.by_lading, MOST);
    s.n = 1;
    compare(&s, "LAD_MAX", max_by_mpi, max_by_lading);
    for (s.n = 10; s.n <= MOST; s.n *= 100) compare(&s, "LAD_MAX", max_by_mpi, max_by_lading);
    free(s.items);
    free(s.sorted);
    free(s.ranks);
    lad_vec_free(&s.by_mpi);
    lad_vec_free(&s.by_lading);
    return lad_finalize();
}
