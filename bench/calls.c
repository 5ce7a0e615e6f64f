/* What a call costs beside the same exchange in plain MPI, on two ranks. Under LADING_CHECK=1, what the checks cost. */
#include "race.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RANKS = 2 };

typedef struct {
    int rank, n;
    double x, sum, *items;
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
               seconds[1] / seconds[0]);
}

int main(int argc, char **argv) {
    enum { MOST = 100000 };
    lad_init(&argc, &argv);
    require(lad_size(MPI_COMM_WORLD) == RANKS, "this runs on 2 ranks");
    state s = {.rank = lad_rank(MPI_COMM_WORLD), .n = 1, .x = 1.5};
    s.items = filled(MOST * sizeof(double), (unsigned)s.rank);
    s.sorted = filled(MOST * sizeof(double), 0);
    s.ranks = filled(MOST * sizeof(int), 5);
    for (int i = 0; i < MOST; i++) s.ranks[i] = s.ranks[i] >> 17 & 1;
    lad_reserve(&s.by_mpi, RANKS * MOST);

    if (s.rank == 0) printf("%-33s %10s %10s %8s\n", "", "MPI, us", "Lading, us", "ratio");
    compare(&s, "round trip", ping_by_mpi, ping_by_lading);
    compare(&s, "MPI_Ssend alone", ping_by_mpi, ping_by_ssend);
    compare(&s, "lad_allreduce", sum_by_mpi, sum_by_lading);
    require(s.x == 1.5 && s.sum == 3, "the sum");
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
