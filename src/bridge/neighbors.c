#include "bridge/neighbors.h"

#include "bridge/faults.h"

static lad_err cartesian_neighbors(const lad_posts *posts, lad_neighbors *out) {
    int ndim;
    LAD_TRY_MPI(MPI_Cartdim_get(posts->comm, &ndim));
    int *ranks = lad_arena_alloc(posts->arena, (size_t)ndim, 2 * sizeof *ranks);
    LAD_GOT(ranks);
    *out = (lad_neighbors){2 * (size_t)ndim, 2 * (size_t)ndim, ranks};
    for (int k = 0; k < ndim; k++, ranks += 2) LAD_TRY_MPI(MPI_Cart_shift(posts->comm, k, 1, &ranks[0], &ranks[1]));
    return LAD_OK;
}

lad_err lad_neighbors_of(const lad_posts *posts, lad_neighbors *out) {
    int topology, sources = 0, targets = 0, weighted;
    LAD_TRY_MPI(MPI_Topo_test(posts->comm, &topology));
    if (topology == MPI_CART) return cartesian_neighbors(posts, out);
    LAD_REQUIRE(topology == MPI_GRAPH || topology == MPI_DIST_GRAPH, LAD_ERR_COMM,
                "the communicator has no neighbours: make it with MPI_Cart_create or MPI_Dist_graph_create");
    if (topology == MPI_GRAPH)
        LAD_TRY_MPI(MPI_Graph_neighbors_count(posts->comm, posts->rank, &sources));
    else
        LAD_TRY_MPI(MPI_Dist_graph_neighbors_count(posts->comm, &sources, &targets, &weighted));
    *out = (lad_neighbors){(size_t)sources, (size_t)(topology == MPI_GRAPH ? sources : targets), NULL};
    return LAD_OK;
}

static bool has_same_neighbor(const lad_neighbors *neighbors, size_t i) {
    return neighbors->cartesian && neighbors->cartesian[i] != MPI_PROC_NULL &&
           neighbors->cartesian[i] == neighbors->cartesian[i ^ 1];
}

static lad_err describe(lad_arena *arena, const lad_neighbors *neighbors, size_t n, const lad_wire_blocks *side,
                        bool swap_same, lad_neighbor_side *out) {
    *out = (lad_neighbor_side){side->address, lad_arena_alloc(arena, n, sizeof(lad_neighbor_count)),
                               lad_arena_alloc(arena, n, sizeof(MPI_Aint)),
                               lad_arena_alloc(arena, n, sizeof(MPI_Datatype))};
    LAD_GOT(out->counts && out->offsets && out->types);
    for (size_t slot = 0; slot < n; slot++) {
        const size_t i = side->n == 1 ? 0 : swap_same && has_same_neighbor(neighbors, slot) ? slot ^ 1 : slot;
        lad_wire wire;
        LAD_TRY(lad_wire_packed(arena, NULL, side->size[i], side->basic, 1, &wire));
        out->counts[slot] = wire.count;
        out->offsets[slot] = (MPI_Aint)side->offset[i];
        out->types[slot] = wire.type;
    }
    return LAD_OK;
}

lad_err lad_prepare_neighbors(const lad_posts *posts, lad_neighbor_exchange *x, const lad_neighbors *neighbors,
                              const lad_wire_blocks *in, const lad_wire_blocks *out) {
    bool any_same = false, swaps = false;
    for (size_t i = 0; i < neighbors->sources; i++) any_same |= has_same_neighbor(neighbors, i);
    if (any_same) LAD_TRY(lad_swaps_same_neighbors(posts->background, &swaps));
    LAD_TRY(describe(posts->arena, neighbors, neighbors->targets, in, false, &x->in));
    return describe(posts->arena, neighbors, neighbors->sources, out, swaps, &x->out);
}

#if MPI_VERSION >= 4
#define POST_ALLTOALLW(posts, request, ...) \
    LAD_POST(posts, request, MPI_Neighbor_alltoallw_c, MPI_Ineighbor_alltoallw_c, __VA_ARGS__)
#else
#define POST_ALLTOALLW(posts, request, ...) \
    LAD_POST(posts, request, MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, __VA_ARGS__)
#endif

lad_err lad_post_neighbors(lad_posts *posts, const lad_neighbor_exchange *x, lad_request *request) {
    const lad_neighbor_side *s = &x->in, *r = &x->out;
    return POST_ALLTOALLW(posts, request, s->address, s->counts, s->offsets, s->types, r->address, r->counts,
                          r->offsets, r->types);
}
