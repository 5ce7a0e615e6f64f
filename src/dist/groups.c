#include "dist/groups.h"

lad_err lad_group_ids(lad_operation *op, const int64_t *ids, const int *ranks, size_t n, lad_id_groups *g) {
    const int size = op->context->size;
    LAD_TRY(lad_blocks_make(&g->blocks, (size_t)size, &op->arena));
    bool in_order = true;
    for (size_t i = 0, first = 0; i < n; first = i) {
        while (i < n && ranks[i] == ranks[first]) i++;
        g->blocks.size[ranks[first]] += (i - first) * sizeof *ids;
        in_order &= i == n || ranks[i] > ranks[first];
    }
    LAD_TRY(lad_blocks_line_up(&g->blocks));
    g->ids = ids;
    g->places = NULL;
    if (in_order) return LAD_OK;

    int64_t *grouped = lad_arena_alloc(&op->arena, n, 2 * sizeof *grouped);
    size_t *next = lad_arena_alloc(&op->arena, (size_t)size, sizeof *next);
    LAD_GOT(grouped && next);
    for (int rank = 0; rank < size; rank++) next[rank] = lad_group_start(g, rank);
    for (size_t i = 0; i < n; i++) {
        const size_t at = next[ranks[i]]++;
        grouped[at] = ids[i];
        grouped[n + at] = (int64_t)i;
    }
    g->ids = grouped;
    g->places = grouped + n;
    return LAD_OK;
}

lad_err lad_send_groups(lad_operation *op, const lad_id_groups *g, lad_err failed, lad_sparse_exchange *x) {
    *x = (lad_sparse_exchange){.out_basic = LAD_BYTE};
    if (!failed)
        x->in = (lad_wire_blocks){lad_address(g->ids, 0), g->blocks.n, g->blocks.size, g->blocks.offset, LAD_BYTE, 0};
    return lad_exchange_sparse(op, x, failed);
}
