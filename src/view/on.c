#include "view/on.h"

#include <string.h>

lad_phrase lad_shape_phrase(size_t ndim, const size_t *lengths) {
    lad_phrase phrase = {"a single element"};
    if (!ndim) return phrase;
    lad_text text = lad_text_in(phrase.text, sizeof phrase.text);
    for (size_t k = 0; k < ndim; k++) lad_print(&text, k ? " x %zu" : "%zu", lengths[k]);
    return phrase;
}

lad_phrase lad_cell_phrase(int ndim, const ptrdiff_t *cell) {
    lad_phrase phrase;
    lad_text text = lad_text_in(phrase.text, sizeof phrase.text);
    lad_print(&text, "(");
    for (int k = 0; k < ndim; k++) lad_print(&text, k ? ", %td" : "%td", cell[k]);
    lad_print(&text, ")");
    return phrase;
}

/// SIZE_MAX if it overflows.
static size_t product(size_t n, const size_t *lengths, size_t factor) {
    bool overflow = false;
    for (size_t k = 0; k < n; k++) factor = lad_size_mul(factor, lengths[k], &overflow);
    return overflow ? SIZE_MAX : factor;
}

/// An array can do without its ghosts where that moves no owned cell.
static bool may_lack_ghosts(const lad_local_shape *s) {
    return (s->ndim == 1 && !s->before[0]) || !product((size_t)s->ndim, s->count, 1);
}

/// A pointer gives the last axes, and the distribution the others.
static bool add_leading_axes(lad_buf *b, const lad_local_shape *s, size_t components) {
    if (!b->ndim && components != 1)
        b->shape[b->ndim++] = components;
    else
        components = 1;
    const size_t ndim = (size_t)s->ndim, own = b->ndim;
    const size_t leading = components != 1 ? ndim : own < ndim ? ndim - own : 1;
    if (leading + own > LAD_MAX_AXES) return lad_spoil(b, LAD_ERR_LIMIT, "it has more than %d axes", LAD_MAX_AXES);
    memmove(b->shape + leading, b->shape, own * sizeof *b->shape);
    memcpy(b->shape, s->length, leading * sizeof *b->shape);
    b->ndim = (uint8_t)(leading + own);
    b->flags &= ~(uint32_t)LAD_BUF_POINTER_;
    if ((!b->data || b->beyond) && may_lack_ghosts(s) &&
        (!b->data || lad_exceeds_allocation(b, product(b->ndim, b->shape, 1))))
        memcpy(b->shape, s->count, ndim * sizeof *b->shape);
    return true;
}

/// Gives the buffer these leading axes, if it has them or is one axis of as many cells.
static bool take_axes(lad_buf *b, size_t ndim, const size_t *lengths, size_t components) {
    const size_t axes = ndim + (components != 1);
    if (b->ndim != 1 || axes == 1) return b->ndim >= ndim && memcmp(b->shape, lengths, ndim * sizeof *lengths) == 0;
    if (axes > LAD_MAX_AXES || b->shape[0] != product(ndim, lengths, components)) return false;
    size_t stride = (size_t)b->strides[0];
    for (size_t k = axes; k-- > 0; stride *= b->shape[k]) {
        b->shape[k] = k < ndim ? lengths[k] : components;
        b->strides[k] = (ptrdiff_t)stride;
    }
    b->ndim = (uint8_t)axes;
    return true;
}

static bool refuse_shape(lad_buf *b, const lad_local_shape *s, size_t components) {
    const size_t ndim = (size_t)s->ndim;
    return lad_spoil(b, LAD_ERR_SIZE, "its shape is %s, but must be %s%s", lad_shape_phrase(b->ndim, b->shape).text,
                     lad_shape_phrase(ndim, s->length).text,
                     components != 1 ? lad_phrase_of(" x %zu", components).text
                     : memcmp(s->count, s->length, ndim * sizeof *s->count) != 0 ? ", ghosts included"
                                                                                 : "");
}

static bool fit_shape(lad_buf *b, const lad_local_shape *s, size_t components) {
    const size_t ndim = (size_t)s->ndim;
    if (b->flags & LAD_BUF_POINTER_ && !add_leading_axes(b, s, components)) return false;
    if (b->flags & (LAD_BUF_PICK_ | LAD_BUF_COUNTS_ | LAD_BUF_VALUE_))
        return lad_spoil(b, LAD_ERR_BUFFER, "a distributed array cannot be a pick, a partition or a lad_value");
    if (!lad_buf_settle(b, "a distributed array")) return false;
    b->hints &= LAD_HINT_MISREAD_;
    if (!take_axes(b, ndim, s->length, components)) {
        b->hints |= LAD_HINT_NO_GHOSTS_;
        return (may_lack_ghosts(s) && take_axes(b, ndim, s->count, components)) || refuse_shape(b, s, components);
    }
    for (size_t k = 0; k < ndim; k++) {
        b->data = lad_address(b->data, (ptrdiff_t)(s->before[k] * (size_t)b->strides[k]));
        b->shape[k] = s->count[k];
    }
    return true;
}

static size_t elements_in(const lad_buf *b, size_t size) {
    lad_node *element;
    if (!size || lad_buf_is_bad(b) || lad_node_of(b->type, &element) ||
        (b->flags & LAD_BUF_FIELDS_ && lad_node_select(element, b->fields, &element)))
        return 1; // the call finds the fault
    return element->size && size % element->size == 0 ? size / element->size : 1;
}

void lad_put_on(lad_buf *b, const lad_local_shape *shape, size_t cell_size) {
    if (!shape) {
        lad_spoil(b, LAD_ERR_STATE, LAD_NO_DISTRIBUTION);
        return;
    }
    const void *vector = b->flags & LAD_BUF_VEC_ ? b->data : NULL;
    if (b->flags & LAD_BUF_ON_ && b->distribution)
        lad_spoil(b, LAD_ERR_BUFFER, "a buffer can have only one lad_on");
    else if (!(b->flags & LAD_BUF_ZIP_) || b->flags & LAD_BUF_PICK_) // a zip hands it down when it is opened
        fit_shape(b, shape, elements_in(b, cell_size));
    // Even a bad one says which distribution it was meant for, so that its rank can tell the others.
    b->flags |= LAD_BUF_ON_;
    b->distribution = shape;
    b->counts.data = vector;
}
