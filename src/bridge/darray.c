/* MPI's distributed arrays. Each axis is block-cyclic; the other distributions are cases of that. */
#include "bridge/decode.h"

typedef struct {
    ptrdiff_t length, block, owners, mine;
} axis;

/// This owner's blocks of `*node`, whose copies are `stride` apart. The last block may be short.
static lad_err distribute_axis(lad_arena *arena, axis a, ptrdiff_t stride, lad_node **node) {
    const ptrdiff_t first = a.mine * a.block, round = a.owners * a.block;
    const ptrdiff_t ahead = a.length > first ? a.length - first : 0;
    const ptrdiff_t full = ahead >= a.block ? (ahead - a.block) / round + 1 : 0, rest = ahead - full * round;
    lad_node *block;
    const lad_piece run = {0, (size_t)(full ? a.block : 0), stride, *node};
    LAD_TRY(lad_node_temporary(arena, "block", &run, 1, &block));
    const lad_piece pieces[2] = {
        {full ? first * stride : 0, (size_t)full, full > 1 ? round * stride : 0, block},
        {rest > 0 ? (a.length - rest) * stride : 0, (size_t)(rest > 0 ? rest : 0), stride, *node}};
    return lad_node_temporary(arena, "darray", pieces, 2, node);
}

lad_err lad_decode_darray(lad_arena *arena, const ptrdiff_t *args, lad_node *element, lad_node **out) {
    const ptrdiff_t rank = args[1], ndim = args[2];
    const ptrdiff_t *lengths = args + 3, *kinds = lengths + ndim, *blocks = kinds + ndim, *owners = blocks + ndim;
    const bool row_major = owners[ndim] == MPI_ORDER_C;
    ptrdiff_t stride = lad_extent(element);
    *out = element;
    for (ptrdiff_t step = 0; step < ndim; step++) {
        const ptrdiff_t k = row_major ? ndim - 1 - step : step;
        ptrdiff_t later = 1; // the grid of processes is row-major in either order
        for (ptrdiff_t i = k + 1; i < ndim; i++) later *= owners[i];
        axis a = {lengths[k], blocks[k], owners[k], rank / later % owners[k]};
        if (kinds[k] == MPI_DISTRIBUTE_NONE || blocks[k] == MPI_DISTRIBUTE_DFLT_DARG)
            a.block = kinds[k] == MPI_DISTRIBUTE_CYCLIC || !a.length ? 1 : (a.length + a.owners - 1) / a.owners;
        LAD_TRY(distribute_axis(arena, a, stride, out));
        stride *= a.length;
    }
    return LAD_OK;
}
