/* The forms that choose among a buffer's data, divide it, say where it is, or lay another type over it. */
#include "base/options.h"
#include "base/warning.h"
#include "view/buf.h"
#include "view/ints.h"

#include <lading/device.h>

/// Marks b as having a form that it can have only once.
static inline bool claim(lad_buf *b, uint32_t flag, const char *form) {
    if (b->flags & (LAD_BUF_ERROR_ | LAD_BUF_IN_PLACE_ | LAD_BUF_OBJECT_)) return lad_buf_settle(b, form);
    if (b->flags & flag) return lad_spoil(b, LAD_ERR_BUFFER, "a buffer can have only one %s", form);
    b->flags |= flag;
    return true;
}

lad_buf *lad_fields_(lad_buf *b, const char *names) {
    if (!names)
        lad_spoil(b, LAD_ERR_ARG, "the field names are NULL");
    else if (claim(b, LAD_BUF_FIELDS_, "lad_fields"))
        b->fields = names;
    return b;
}

lad_buf lad_fields(lad_buf b, const char *names) { return *lad_fields_(&b, names); }

/// A vector or a zip is read when the call is made, and a plain span can wait until then too.
static bool has_rows(lad_buf *b) {
    if (b->flags & (LAD_BUF_VEC_ | LAD_BUF_ZIP_) ||
        (b->ndim == 1 && b->hints & LAD_HINT_SOUND_ && b->flags <= LAD_BUF_CONST_))
        return true;
    return lad_buf_settle(b, "lad_pick") &&
           (b->ndim || lad_spoil(b, LAD_ERR_BUFFER, "lad_pick needs rows, but this is a single element"));
}

lad_buf *lad_pick_(lad_buf *b, lad_buf *indices) {
    if (!has_rows(b) || !claim(b, LAD_BUF_PICK_, "lad_pick")) return b;
    b->pick_axis = 0;
    const bool on_device = (indices->flags & (LAD_BUF_DEVICE_ | LAD_BUF_VEC_)) == LAD_BUF_DEVICE_;
    if (on_device) indices->flags ^= LAD_BUF_DEVICE_;
    if (lad_ints_of(indices, "indices", &b->pick, b) && on_device) b->pick.on_device = true;
    return b;
}

lad_buf lad_pick(lad_buf b, lad_buf indices) { return *lad_pick_(&b, &indices); }

lad_buf lad_parts(lad_buf b, lad_buf counts) {
    if (b.flags & LAD_BUF_BUCKETS_) return lad_bad_buf(LAD_ERR_BUFFER, "lad_buckets is a partition already");
    if (claim(&b, LAD_BUF_COUNTS_, "lad_parts")) lad_ints_of(&counts, "counts", &b.counts, &b);
    return b;
}

lad_buf lad_parts_at(lad_buf b, lad_buf counts, lad_buf displs) {
    b = lad_parts(b, counts);
    if (claim(&b, LAD_BUF_DISPLS_, "lad_parts_at")) lad_ints_of(&displs, "displacements", &b.displs, &b);
    return b;
}

lad_buf lad_device(lad_buf b, const lad_device_opts *opts) {
    LAD_OPTIONS(lad_device_opts, o, opts);
    if (o_error) return lad_bad_buf(o_error, "%s", lad_last_error()->message);
    if (b.flags & LAD_BUF_OBJECT_) return lad_bad_buf(LAD_ERR_BUFFER, LAD_NO_DEVICE_OBJECTS);
    if (claim(&b, LAD_BUF_DEVICE_, "lad_device")) b.stream = o.stream;
    return b;
}

/// The bytes that b's elements take up, padding included; or -1 if they are not one stretch of memory.
static ptrdiff_t room_of(const lad_buf *b) {
    if (b->flags & (LAD_BUF_FIELDS_ | LAD_BUF_PICK_ | LAD_BUF_COUNTS_ | LAD_BUF_VALUE_) || !b->type->size) return -1;
    ptrdiff_t room = (ptrdiff_t)b->type->size;
    bool dense = true;
    for (int k = b->ndim; k-- > 0;) {
        if (!b->shape[k]) return 0;
        dense &= b->shape[k] == 1 || b->strides[k] == room;
        if (dense) room *= (ptrdiff_t)b->shape[k];
    }
    return dense ? room : -1;
}

/// A bit for each basic type, with one for all that differ only in name, and a complex number as its parts.
static uint32_t numbers_in(const lad_node *node) {
    uint32_t numbers = 0;
    for (uint32_t left = node->basics; left; left &= left - 1) {
        const lad_basic_facts *facts = &lad_basics[__builtin_ctz(left)];
        const bool is_complex = facts->family == LAD_COMPLEX;
        numbers |= 1U << lad_basic_with(is_complex ? LAD_REAL : facts->family, facts->size / (is_complex ? 2 : 1));
    }
    return numbers;
}

/// Memory of bytes or characters may hold anything, and anything may be read as such. With `all_known` false, the
/// memory's type is only that of its first element, such as a struct's first field.
static uint8_t misreading(const lad_type *type, const lad_type *memory, bool all_known) {
    const uint32_t bytes = 1U << LAD_BYTE | 1U << LAD_CHAR | 1U << LAD_SCHAR | 1U << LAD_UCHAR;
    lad_node *laid, *there;
    if (!type || !memory || !lad_warns() || lad_node_of(type, &laid) || lad_node_of(memory, &there)) return LAD_MIXED;
    const uint32_t read = numbers_in(laid) & ~bytes, held = numbers_in(there);
    const bool differs = all_known ? read & ~held : read && !(read & held);
    return (uint8_t)(differs && held && !(held & bytes && there->basic) ? __builtin_ctz(there->basics) : LAD_MIXED);
}

lad_buf lad_raw_over_(const void *p, ptrdiff_t count, const lad_type *type, const lad_type *memory) {
    lad_buf b = lad_raw(p, count, type);
    b.hints = type == memory ? 0 : misreading(type, memory, false);
    return b;
}

lad_buf lad_typed(lad_buf b, ptrdiff_t count, const lad_type *type) {
    if (!lad_buf_settle(&b, "lad_typed")) return b;
    const ptrdiff_t room = room_of(&b);
    if (room < 0) return lad_bad_buf(LAD_ERR_BUFFER, "lad_typed needs contiguous memory of a C type");

    lad_buf typed = lad_raw(b.data, count, type);
    lad_node *node;
    if (!lad_buf_settle(&typed, "lad_typed") || lad_node_of(type, &node)) return typed;
    typed.flags |= b.flags & (LAD_BUF_CONST_ | LAD_BUF_DEVICE_);
    if (b.flags & LAD_BUF_DEVICE_) typed.stream = b.stream;
    typed.origin = b.origin;
    typed.hints = (uint8_t)((b.hints & LAD_HINT_WHOLE_) | misreading(type, b.type, true));
    if (!count || !node->size) return typed;

    bool overflow = false;
    const lad_interval reach = lad_interval_repeat(node->span, (size_t)count, lad_extent(node), &overflow);
    if (overflow) return lad_bad_buf(LAD_ERR_OVERFLOW, "the size overflows");
    if (reach.low < 0 || reach.high > room)
        return lad_bad_buf(LAD_ERR_INDEX, "%td x %s covers bytes %td to %td, but the buffer has %td", count, node->name,
                           reach.low, reach.high, room);
    return typed;
}
