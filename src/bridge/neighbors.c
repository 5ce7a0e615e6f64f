#include "bridge/neighbors.h"

#include "bridge/faults.h"

#include <stdlib.h>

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

static lad_err list_sources(const lad_posts *posts, const lad_neighbors *neighbors, const int **out) {
    const int n = (int)neighbors->sources, m = (int)neighbors->targets;
    int topology, *ranks = lad_arena_alloc(posts->arena, neighbors->sources + neighbors->targets, 2 * sizeof *ranks);
    LAD_GOT(*out = ranks);
    LAD_TRY_MPI(MPI_Topo_test(posts->comm, &topology));
    if (topology == MPI_GRAPH) return LAD_MPI(MPI_Graph_neighbors(posts->comm, posts->rank, n, ranks));
    int *weights = ranks + n + m;
    return LAD_MPI(MPI_Dist_graph_neighbors(posts->comm, n, ranks, weights, m, ranks + n, weights + n));
}

typedef struct {
    int source;
    size_t slot;
} edge;

static int by_source(const void *a, const void *b) {
    const edge *x = a, *y = b;
    return x->source != y->source ? (x->source > y->source) - (x->source < y->source)
                                  : (x->slot > y->slot) - (x->slot < y->slot);
}

/// Where one rank is a source several times and the library pairs those blocks wrongly, sets (*out)[slot] to the block
/// that it delivers in that slot. Otherwise *out may be NULL.
static lad_err find_true_blocks(const lad_posts *posts, const lad_neighbors *neighbors, size_t **out) {
    const size_t n = neighbors->sources;
    const int *sources = neighbors->cartesian;
    const bool cartesian = sources != NULL;
    bool may_repeat = !cartesian && n > 1;
    for (size_t i = 0; cartesian && i < n; i += 2)
        may_repeat |= sources[i] != MPI_PROC_NULL && sources[i] == sources[i + 1];
    *out = NULL;
    if (!may_repeat) return LAD_OK;
    lad_pairing pairing;
    LAD_TRY(lad_neighbor_pairing(cartesian, posts->background, &pairing));
    if (pairing == (cartesian ? LAD_PAIRS_BY_DIRECTION : LAD_PAIRS_IN_ORDER)) return LAD_OK;

    if (!cartesian) LAD_TRY(list_sources(posts, neighbors, &sources));
    edge *edges = lad_arena_alloc(posts->arena, n, sizeof *edges);
    size_t *blocks = *out = lad_arena_alloc(posts->arena, n, sizeof *blocks);
    LAD_GOT(edges && blocks);
    for (size_t i = 0; i < n; i++) edges[i] = (edge){sources[i], blocks[i] = i};
    qsort(edges, n, sizeof *edges, by_source);
    for (size_t first = 0, end = 0; first < n; first = end) {
        while (end < n && edges[end].source == edges[first].source) end++;
        for (size_t i = first; i < end && end - first > 1 && edges[i].source != MPI_PROC_NULL; i++) {
            const size_t sent = edges[pairing == LAD_PAIRS_IN_REVERSE ? first + end - 1 - i : i].slot;
            blocks[edges[i].slot] = cartesian ? sent ^ 1 : sent; // what is sent upwards arrives from below
        }
    }
    return LAD_OK;
}

static lad_err describe(lad_arena *arena, size_t n, const lad_wire_blocks *side, const size_t *blocks,
                        lad_neighbor_side *out) {
    *out = (lad_neighbor_side){side->address, lad_arena_alloc(arena, n, sizeof(lad_neighbor_count)),
                               lad_arena_alloc(arena, n, sizeof(MPI_Aint)),
                               lad_arena_alloc(arena, n, sizeof(MPI_Datatype))};
    LAD_GOT(out->counts && out->offsets && out->types);
    for (size_t slot = 0; slot < n; slot++) {
        const size_t i = side->n == 1 ? 0 : blocks ? blocks[slot] : slot;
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
    size_t *blocks;
    LAD_TRY(find_true_blocks(posts, neighbors, &blocks));
    LAD_TRY(describe(posts->arena, neighbors->targets, in, NULL, &x->in));
    return describe(posts->arena, neighbors->sources, out, blocks, &x->out);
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
