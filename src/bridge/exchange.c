#include "bridge/exchange.h"

#include "bridge/persistent.h"

#define POST(...) LAD_POST(posts, &x->request, __VA_ARGS__)

static lad_err post_regular(lad_posts *posts, lad_mpi_exchange *x) {
    lad_request *request = &x->request;
    return LAD_REGULAR_CALL(LAD_POST_NAMED, x->pattern, x->in.wire, x->out.wire, x->root);
}

static lad_err post_persistent(lad_posts *posts, lad_mpi_exchange *x) {
    return lad_start_persistent(posts, &x->request, x->persistent);
}

lad_err lad_persist_exchange(const lad_posts *posts, lad_mpi_exchange *x) {
    MPI_Request *handle = x->persistent;
    x->post = post_persistent;
    return LAD_REGULAR_CALL(LAD_INIT_NAMED, x->pattern, x->in.wire, x->out.wire, x->root);
}

static void shift(void **address, ptrdiff_t by) {
    if (*address != MPI_IN_PLACE) *address = lad_address(*address, by);
}

void lad_shift_exchange(lad_mpi_exchange *x, ptrdiff_t in, ptrdiff_t out) {
    const bool among_neighbors = x->pattern >= LAD_NEIGHBOR_ALLGATHER;
    shift(among_neighbors ? &x->neighbors.in.address : &x->in.wire.address, in);
    shift(among_neighbors ? &x->neighbors.out.address : &x->out.wire.address, out);
}

lad_err lad_prepare_regular(const lad_posts *posts, lad_mpi_exchange *x, void *in, void *out, size_t block,
                            lad_basic basic) {
    x->post = post_regular;
    const size_t copies = x->pattern == LAD_BCAST ? 1 : (size_t)posts->size;
    LAD_TRY(lad_wire_packed(posts->arena, in, block, basic, copies, &x->in.wire));
    x->out.wire = (lad_wire){out, x->in.wire.count, x->in.wire.type};
    return LAD_OK;
}

/// A library may skip a call whose count is 0, and so get out of step with the ranks that pass MPI_PROC_NULL and know
/// no count. So an empty block travels as a byte.
static lad_err wire_between(const lad_posts *posts, const lad_wire_blocks *side, size_t copies, lad_wire *wire) {
    if (side->n && side->size[0])
        return lad_wire_packed(posts->arena, side->address, side->size[0], side->basic, copies, wire);
    *wire = (lad_wire){lad_arena_zeroed(posts->arena, (size_t)posts->size, 1), 1, MPI_BYTE};
    LAD_GOT(wire->address);
    return LAD_OK;
}

lad_err lad_prepare_between(const lad_posts *posts, lad_mpi_exchange *x, const lad_wire_blocks *in,
                            const lad_wire_blocks *out) {
    int local_size;
    LAD_TRY_MPI(MPI_Comm_size(posts->comm, &local_size));
    const size_t copies = x->pattern == LAD_BCAST ? 1 : lad_max_size((size_t)posts->size, (size_t)local_size);
    x->post = post_regular;
    LAD_TRY(wire_between(posts, in, copies, &x->in.wire));
    LAD_TRY(wire_between(posts, out, copies, &x->out.wire));
    if (x->pattern == LAD_BCAST && out->n) x->in.wire = (lad_wire){NULL, x->out.wire.count, x->out.wire.type};
    return LAD_OK;
}

lad_err lad_exchange_bytes(lad_posts *posts, lad_pattern pattern, int root, void *in, void *out, size_t block) {
    lad_mpi_exchange x;
    x.pattern = pattern;
    x.root = root;
    LAD_TRY(lad_prepare_regular(posts, &x, in, out, block, LAD_BYTE));
    return post_regular(posts, &x);
}

static bool fits_as_basics(size_t end, lad_basic basic) {
    return end <= lad_library.count_limit * (uint64_t)lad_basics[lad_wire_basic(basic)].size;
}

bool lad_blocks_fit(size_t end, lad_basic basic, size_t item) {
    return fits_as_basics(end, basic) || (item && end / item <= lad_library.count_limit);
}

/// Counts in basic elements where they fit, and otherwise in whole elements. MPI lets each rank choose.
static lad_err to_ints(lad_arena *arena, const lad_wire_blocks *side, lad_exchange_side *out) {
    const lad_basic basic = lad_wire_basic(side->basic);
    size_t end = 0, unit = lad_basics[basic].size;
    for (size_t i = 0; i < side->n; i++) end = lad_max_size(end, side->size[i] ? side->offset[i] + side->size[i] : 0);
    out->wire = (lad_wire){side->address, 0, lad_mpi_basics[basic]};
    if (!fits_as_basics(end, basic)) {
        unit = side->item;
        LAD_TRY(lad_wire_block(arena, 0, unit, basic, &out->wire.type));
    }
    LAD_GOT(out->counts = lad_arena_alloc(arena, side->n, 2 * sizeof(int)));
    out->displs = out->counts + side->n;
    for (size_t i = 0; i < side->n; i++) {
        out->counts[i] = (int)(side->size[i] / unit);
        out->displs[i] = side->size[i] ? (int)(side->offset[i] / unit) : 0;
    }
    return LAD_OK;
}

static lad_err to_single(lad_arena *arena, const lad_wire_blocks *side, lad_wire *out) {
    if (!side->n) return lad_wire_packed(arena, side->address, 0, LAD_BYTE, 1, out);
    return lad_wire_packed(arena, side->address + side->offset[0], side->size[0], side->basic, 1, out);
}

/// On a communicator with a topology, Open MPI's MPI_Ialltoallw reads one datatype for each neighbour, not each rank.
static lad_err count_types(const lad_posts *posts, size_t *n) {
    int topology = MPI_UNDEFINED;
    lad_neighbors neighbors = {0};
    if (posts->background && !posts->inter) LAD_TRY_MPI(MPI_Topo_test(posts->comm, &topology));
    if (topology != MPI_UNDEFINED) LAD_TRY(lad_neighbors_of(posts, &neighbors));
    *n = lad_max_size((size_t)posts->size, lad_max_size(neighbors.sources, neighbors.targets));
    return LAD_OK;
}

/// Each block becomes a datatype that holds its own displacement. `only` is the one peer, or negative for all.
static lad_err to_types(const lad_posts *posts, const lad_wire_blocks *side, int only, lad_exchange_side *out) {
    const size_t n = (size_t)posts->size;
    size_t ntypes;
    LAD_TRY(count_types(posts, &ntypes));
    out->wire.address = side->address;
    out->counts = lad_arena_zeroed(posts->arena, n, sizeof(int));
    out->displs = lad_arena_zeroed(posts->arena, n, sizeof(int));
    out->types = lad_arena_alloc(posts->arena, ntypes, sizeof(MPI_Datatype));
    LAD_GOT(out->counts && out->displs && out->types);
    for (size_t i = 0; i < ntypes; i++) out->types[i] = MPI_BYTE;
    for (size_t peer = 0; peer < n; peer++) {
        const size_t i = side->n == 1 ? 0 : peer;
        if (!side->n || !side->size[i] || (only >= 0 && peer != (size_t)only)) continue;
        out->counts[peer] = 1;
        LAD_TRY(lad_wire_block(posts->arena, side->offset[i], side->size[i], side->basic, &out->types[peer]));
    }
    return LAD_OK;
}

static lad_err post_large(lad_posts *posts, lad_mpi_exchange *x) {
    const lad_exchange_side *s = &x->in, *r = &x->out;
    return POST(MPI_Alltoallw, MPI_Ialltoallw, s->wire.address, s->counts, s->displs, s->types, r->wire.address,
                r->counts, r->displs, r->types);
}

/// MPI 3.1 has int displacements in all v calls, so past their range each one becomes an MPI_Alltoallw.
static lad_err prepare_large(const lad_posts *posts, lad_mpi_exchange *x, const lad_wire_blocks *in,
                             const lad_wire_blocks *out) {
    x->post = post_large;
    LAD_TRY(to_types(posts, in, x->pattern == LAD_GATHER ? x->root : -1, &x->in));
    return to_types(posts, out, x->pattern == LAD_SCATTER ? x->root : -1, &x->out);
}

static lad_err post_varying(lad_posts *posts, lad_mpi_exchange *x) {
    const lad_wire s = x->in.wire, r = x->out.wire;
    const lad_exchange_side *in = &x->in, *out = &x->out;
    // On one rank, MPICH's MPI_Allgatherv ignores the displacement. There it is the same as a gather.
    switch (x->pattern == LAD_ALLGATHER && posts->size == 1 && !posts->inter ? LAD_GATHER : x->pattern) {
    case LAD_GATHER:
        return POST(MPI_Gatherv, MPI_Igatherv, s.address, s.count, s.type, r.address, out->counts, out->displs, r.type,
                    x->root);
    case LAD_ALLGATHER:
        return POST(MPI_Allgatherv, MPI_Iallgatherv, s.address, s.count, s.type, r.address, out->counts, out->displs,
                    r.type);
    case LAD_SCATTER:
        return POST(MPI_Scatterv, MPI_Iscatterv, s.address, in->counts, in->displs, s.type, r.address, r.count, r.type,
                    x->root);
    default:
        return POST(MPI_Alltoallv, MPI_Ialltoallv, s.address, in->counts, in->displs, s.type, r.address, out->counts,
                    out->displs, r.type);
    }
}

lad_err lad_prepare_varying(const lad_posts *posts, lad_mpi_exchange *x, const lad_wire_blocks *in,
                            const lad_wire_blocks *out, bool large) {
    lad_arena *arena = posts->arena;
    if (x->pattern == LAD_BCAST) {
        if (posts->inter) return lad_prepare_between(posts, x, in, out);
        const lad_wire_blocks *side = in->n ? in : out;
        char *address = side->address + side->offset[0];
        return lad_prepare_regular(posts, x, in->n ? address : NULL, address, side->size[0], side->basic);
    }
    if (large) return prepare_large(posts, x, in, out);
    x->post = post_varying;
    const bool gathers = x->pattern == LAD_GATHER || x->pattern == LAD_ALLGATHER;
    LAD_TRY(gathers ? to_single(arena, in, &x->in.wire) : to_ints(arena, in, &x->in));
    return x->pattern == LAD_SCATTER ? to_single(arena, out, &x->out.wire) : to_ints(arena, out, &x->out);
}

static lad_err post_among_neighbors(lad_posts *posts, lad_mpi_exchange *x) {
    return lad_post_neighbors(posts, &x->neighbors, &x->request);
}

lad_err lad_prepare_among_neighbors(const lad_posts *posts, lad_mpi_exchange *x, const lad_neighbors *neighbors,
                                    const lad_wire_blocks *in, const lad_wire_blocks *out) {
    x->post = post_among_neighbors;
    return lad_prepare_neighbors(posts, &x->neighbors, neighbors, in, out);
}
