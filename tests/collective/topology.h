/* Communicators with neighbours, and for each, where every block comes from. */
#ifndef TESTS_COLLECTIVE_TOPOLOGY_H
#define TESTS_COLLECTIVE_TOPOLOGY_H

#include "trial.h"

/// This rank's i-th block is block `slot[i]` of rank `source[i]`.
typedef struct {
    MPI_Comm comm;
    size_t sources, targets;
    int source[MOST_RANKS];
    size_t slot[MOST_RANKS];
} topology;

static topology cartesian(int ndim, int *dims, const int *periodic) {
    topology t = {.sources = 2 * (size_t)ndim, .targets = 2 * (size_t)ndim};
    MPI_Dims_create(size, ndim, dims);
    MPI_Cart_create(comm, ndim, dims, periodic, 0, &t.comm);
    for (int k = 0; k < ndim; k++) MPI_Cart_shift(t.comm, k, 1, &t.source[2 * k], &t.source[2 * k + 1]);
    for (size_t i = 0; i < t.sources; i++) t.slot[i] = i ^ 1; // what is sent upwards arrives from below
    return t;
}

typedef bool edge_test(int from, int to);

static bool star_edge(int from, int to) { return from != to && (from == 0 || to == 0 || from + to == 5); }

/// Rank 0 only sends and the last rank only receives, so their degrees differ. Rank 1 has a loop.
static bool downhill_edge(int from, int to) { return from == to ? from == 1 : from < to && (to - from) % 3 != 0; }

/// Lists the targets of `from` below `limit`, and returns their number.
static int list_targets(edge_test *edge, int from, int limit, int *targets) {
    int n = 0;
    for (int to = 0; to < limit; to++)
        if (edge(from, to)) targets[n++] = to;
    return n;
}

static topology with_edges(edge_test *edge, int *targets) {
    topology t = {0};
    for (int from = 0; from < size; from++) {
        if (!edge(from, rank)) continue;
        t.source[t.sources] = from;
        t.slot[t.sources++] = (size_t)list_targets(edge, from, rank, targets);
    }
    t.targets = (size_t)list_targets(edge, rank, size, targets);
    return t;
}

static topology graph(void) {
    int ends[MOST_RANKS] = {0}, edges[MOST_RANKS * MOST_RANKS] = {0};
    topology t = with_edges(star_edge, edges);
    for (int from = 0, n = 0; from < size; from++) ends[from] = n += list_targets(star_edge, from, size, edges + n);
    MPI_Graph_create(comm, size, ends, edges, 0, &t.comm);
    return t;
}

static topology distributed_graph(void) {
    int targets[MOST_RANKS] = {0}, weights[MOST_RANKS] = {0};
    topology t = with_edges(downhill_edge, targets);
    MPI_Dist_graph_create_adjacent(comm, (int)t.sources, t.source, weights, (int)t.targets, targets, weights,
                                   MPI_INFO_NULL, 0, &t.comm);
    return t;
}

/// Three edges to the next rank, with one to the previous among them.
static topology repeated_edges(void) {
    const int next = (rank + 1) % size, previous = (rank + size - 1) % size, weights[] = {1, 1, 1, 1};
    topology t = {.sources = 4, .targets = 4, .source = {previous, next, previous, previous}, .slot = {0, 1, 2, 3}};
    MPI_Dist_graph_create_adjacent(comm, 4, t.source, weights, 4, (const int[]){next, previous, next, next}, weights,
                                   MPI_INFO_NULL, 0, &t.comm);
    return t;
}

enum { TOPOLOGIES = 6 };
static topology topologies[TOPOLOGIES];

/// On 1 to 5 ranks, the grids have edges and periodic axes of every length from 1 to 5.
static void make_topologies(void) {
    topologies[0] = cartesian(1, (int[1]){0}, (const int[]){false});
    topologies[1] = cartesian(2, (int[2]){0}, (const int[]){true, true});
    topologies[2] = cartesian(3, (int[3]){0}, (const int[]){true, false, true});
    topologies[3] = graph();
    topologies[4] = distributed_graph();
    topologies[5] = repeated_edges();
}

static void free_topologies(void) {
    for (int i = 0; i < TOPOLOGIES; i++) MPI_Comm_free(&topologies[i].comm);
}

#endif
