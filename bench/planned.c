/* Each collective in a plan, against the same with .async. */
#include "race.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum { BARRIER, BCAST, ALLGATHER, ALLTOALL, ALLGATHERV, NEIGHBORS, ALLREDUCE, KINDS } kind;

typedef struct {
    MPI_Comm comm;
    kind kind;
    int n;
    double *in, *out;
    lad_plan plans[2];
} state;

static void add(const state *s, int root, lad_group *group, lad_plan *plan) {
    const lad_buf one = lad_span(s->in, s->n), two = lad_span(s->in, 2 * s->n), out = lad_span(s->out, 2 * s->n);
#define HOW .async = group, .plan = plan
    switch (s->kind) {
    case BARRIER: lad_barrier(s->comm, HOW); break;
    case BCAST: lad_bcast(s->comm, lad_span(s->out, s->n), .root = root, HOW); break;
    case ALLGATHER: lad_allgather(s->comm, one, out, HOW); break;
    case ALLTOALL: lad_alltoall(s->comm, two, out, HOW); break;
    case ALLGATHERV: lad_allgatherv(s->comm, one, lad_parts(out, ((int[]){s->n, s->n})), HOW); break;
    case NEIGHBORS: lad_neighbor_allgather(s->comm, one, out, HOW); break;
    default: lad_allreduce(s->comm, one, lad_span(s->out, s->n), LAD_SUM, HOW); break;
    }
}

/* The ranks take turns as the root, so that none runs ahead. */

static void in_a_group(void *context) {
    lad_group group = {0};
    for (int root = 0; root < 2; root++) add(context, root, &group, NULL), lad_wait(&group);
}

static void in_a_plan(void *context) {
    state *s = context;
    for (int root = 0; root < 2; root++) lad_execute(&s->plans[root]);
}

static double checksum(state *s, contender *way) {
    double sum = 0;
    for (int i = 0; i < 2 * s->n; i++) s->in[i] = i + lad_rank(s->comm), s->out[i] = lad_rank(s->comm);
    way(s);
    for (int i = 0; i < 2 * s->n; i++) sum += s->out[i] * (i + 1);
    return sum;
}

int main(int argc, char **argv) {
    enum { MOST = 100000 };
    static const char *const names[KINDS] = {
        "barrier", "bcast", "allgather", "alltoall", "allgatherv", "neighbor_allgather", "allreduce"};
    lad_init(&argc, &argv);
    require(lad_size(MPI_COMM_WORLD) == 2, "this runs on 2 ranks");
    state s = {.in = filled(sizeof(double[2][MOST]), 1), .out = filled(sizeof(double[2][MOST]), 2)};
    MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){0}, 0, &s.comm);
    if (lad_rank(s.comm) == 0) printf("%-20s %8s %10s %10s %8s\n", "", "doubles", ".async, us", ".plan, us", "as fast");
    for (s.kind = BARRIER; s.kind < KINDS; s.kind++) {
        for (s.n = 1; s.n <= (s.kind == BARRIER ? 1 : MOST); s.n *= s.n == 1 ? 400 : 250) {
            double t[2];
            for (int root = 0; root < 2; root++)
                add(&s, root, NULL, &s.plans[root]), lad_commit(s.comm, &s.plans[root]);
            const double expected = checksum(&s, in_a_group);
            require(checksum(&s, in_a_plan) == expected, names[s.kind]);
            race(s.comm, 61, 2, (contender *[]){in_a_group, in_a_plan}, &s, t);
            if (lad_rank(s.comm) == 0)
                printf("%-20s %8d %10.2f %10.2f %8.2f\n", names[s.kind], s.n, 5e5 * t[0], 5e5 * t[1], t[0] / t[1]);
            for (int root = 0; root < 2; root++) lad_plan_free(&s.plans[root]);
        }
    }
    MPI_Comm_free(&s.comm);
    free(s.in);
    free(s.out);
    return lad_finalize();
}
