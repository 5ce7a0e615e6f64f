#include "io/pieces.h"

#include "io/stored.h"
#include "pack/move.h"

size_t lad_piece_size(const lad_stored *stored) {
    enum { LEAST = 512 << 10, MOST = 4 << 20 };
    return stored->file ? lad_max_size(LEAST, lad_min_size(stored->file->block_size, MOST)) : MOST;
}

lad_err lad_prepare_pieces(lad_passage *p, size_t most) {
    const size_t stored = p->stored->array.size, larger = lad_max_size(p->item, stored);
    LAD_REQUIRE(larger <= 1 << 30, LAD_ERR_LIMIT, "an element has %zu bytes; the limit is 1 GiB", larger);
    p->most = lad_max_size(1, lad_min_size(most, p->piece_size / larger));
    LAD_GOT(p->packed = lad_arena_alloc(&p->op->arena, p->most, p->item));
    if (!p->conversion.is_copy) LAD_GOT(p->raw = lad_arena_alloc(&p->op->arena, p->most, stored));
    return LAD_OK;
}

static lad_err refuse_value(const lad_stored *s, size_t position, const char *fault) {
    ptrdiff_t at[LAD_MAX_AXES];
    for (int i = 0; i < s->array.ndim; i++) {
        const int k = s->fortran_order ? i : s->array.ndim - 1 - i;
        at[k] = (ptrdiff_t)(position % s->array.shape[k]);
        position /= s->array.shape[k];
    }
    return LAD_FAIL(LAD_ERR_RANGE, "element %s has %s", lad_cell_phrase(s->array.ndim, at).text, fault);
}

lad_err lad_move_piece(const lad_passage *p, size_t position, size_t n, char *packed) {
    lad_stored *s = p->stored;
    lad_phrase fault;
    if (p->conversion.is_copy) return s->move(s, position, n, packed, p->writes);
    if (p->writes) lad_convert(&p->conversion, n, packed, p->raw, false, &fault); // to the same types
    LAD_TRY(s->move(s, position, n, p->raw, p->writes));
    const size_t converted = p->writes ? n : lad_convert(&p->conversion, n, p->raw, packed, p->may_round, &fault);
    return converted == n ? LAD_OK : refuse_value(s, position + converted, fault.text);
}

lad_err lad_move_own(const lad_passage *p, size_t first, size_t n, char *packed) {
    return lad_move((lad_portion){p->data, first * p->item, n * p->item, packed, false, NULL}, !p->writes);
}
