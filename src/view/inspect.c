/* Questions about a buffer: its signature, its layout as a tree, and lad_buf_info. */
#include "view/data.h"

lad_phrase lad_size_phrase(size_t bytes) { return lad_phrase_of("%zu byte%s", bytes, bytes == 1 ? "" : "s"); }

static bool is_whole(const lad_data *data, size_t bytes) {
    return data->element && data->item && !(bytes % data->item);
}

lad_phrase lad_amount(const lad_data *data, size_t bytes) {
    return is_whole(data, bytes) ? lad_phrase_of("%zu %s", bytes / data->item, data->element->name)
                                 : lad_size_phrase(bytes);
}

lad_phrase lad_amount_and_size(const lad_data *data, size_t bytes) {
    if (!is_whole(data, bytes)) return lad_size_phrase(bytes);
    return lad_phrase_of("%s (%s)", lad_amount(data, bytes).text, lad_size_phrase(bytes).text);
}

bool lad_data_is_array(const lad_data *data) {
    bool is_array = !data->is_list && data->picked == LAD_NO_AXIS && lad_extent(data->element) > 0;
    size_t count = 1;
    for (int k = data->ndim; is_array && data->count && k-- > 0; count *= data->dim[k].n)
        is_array = data->dim[k].n == 1 || (size_t)data->dim[k].stride == count * (size_t)lad_extent(data->element);
    return is_array;
}

static lad_digest element_digest(const lad_data *data) {
    if (data->element) return data->element->digest;
    lad_digest all = LAD_EMPTY_DIGEST;
    for (size_t i = 0; i < data->nmembers; i++) {
        const lad_digest one = element_digest(&data->members[i]);
        lad_digest_append(&all, &one, 0, data->members[i].count, 0);
    }
    return all;
}

lad_signature lad_data_signature(const lad_data *data, size_t count) {
    const lad_digest one = element_digest(data);
    lad_digest all = LAD_EMPTY_DIGEST;
    lad_digest_append(&all, &one, 0, count, 0);
    return lad_digest_signature(&all);
}

lad_pattern_digest lad_data_pattern(const lad_data *data) {
    const lad_digest one = element_digest(data);
    return lad_digest_pattern(&one);
}

static bool is_untyped(const lad_data *data) { return !data->item || (!data->count && !data->vec); }

lad_err lad_check_types(const lad_data *a, const lad_data *b) {
    if (is_untyped(a) || is_untyped(b) || (a->element && a->element == b->element)) return LAD_OK;
    const lad_pattern_digest x = lad_data_pattern(a), y = lad_data_pattern(b);
    LAD_REQUIRE(lad_same_pattern(&x, &y), LAD_ERR_TYPE, "%s holds %s, which cannot arrive as the %s of %s", LAD_NAME(a),
                lad_element_name(a), lad_element_name(b), LAD_NAME(b));
    return LAD_OK;
}

lad_err lad_check_bytes(const lad_data *data) {
    LAD_REQUIRE(lad_is_character(data->basic), LAD_ERR_TYPE,
                "%s holds %s, but packed data is lad_byte or a character type", LAD_NAME(data), lad_element_name(data));
    return LAD_OK;
}

static lad_err join_tree(const lad_data *data, lad_arena *arena, lad_node **out) {
    lad_piece *pieces = lad_arena_alloc(arena, data->nmembers, sizeof *pieces);
    LAD_GOT(pieces);
    for (size_t i = 0; i < data->nmembers; i++) {
        pieces[i] = (lad_piece){.offset = (ptrdiff_t)(uintptr_t)data->members[i].base, .count = 1};
        LAD_TRY(lad_data_tree(&data->members[i], arena, &pieces[i].child));
    }
    return lad_node_temporary(arena, "join", pieces, data->nmembers, out);
}

static lad_err pick_tree(const lad_data *data, lad_arena *arena, lad_node **node) {
    LAD_REQUIRE(!data->pick.on_device, LAD_ERR_UNSUPPORTED, "%s has its indices on a device, so it has no datatype",
                LAD_NAME(data));
    lad_piece *pieces = lad_arena_alloc(arena, data->pick.count, sizeof *pieces);
    LAD_GOT(pieces);
    for (size_t i = 0; i < data->pick.count; i++) {
        ptrdiff_t index;
        lad_ints_get(&data->pick, i, &index);
        pieces[i] = lad_run_of(*node, index * data->dim[data->picked].stride, 1);
    }
    return lad_node_temporary(arena, "pick", pieces, data->pick.count, node);
}

/// The address of a member's row, whose first `axes` are the zip's.
static ptrdiff_t row_address(const lad_data *member, int axes, size_t row) {
    char *address = member->base;
    for (int k = axes; k-- > 0; row /= member->dim[k].n) {
        ptrdiff_t index = (ptrdiff_t)(row % member->dim[k].n);
        if (k == member->picked) lad_ints_get(&member->pick, (size_t)index, &index);
        address = lad_address(address, index * member->dim[k].stride);
    }
    return (ptrdiff_t)(uintptr_t)address;
}

static lad_err axes_tree(const lad_data *data, int first_axis, lad_arena *arena, lad_node **out) {
    *out = data->element;
    for (int k = data->ndim; k-- > first_axis;) {
        const lad_piece axis = {0, data->dim[k].n, data->dim[k].stride, *out};
        LAD_TRY(k == data->picked ? pick_tree(data, arena, out) : lad_node_temporary(arena, "axis", &axis, 1, out));
    }
    return LAD_OK;
}

static lad_err zip_tree(const lad_data *zip, lad_arena *arena, lad_node **out) {
    const size_t n = zip->nmembers;
    lad_piece *pieces = lad_arena_alloc(arena, zip->count, n * sizeof *pieces);
    LAD_GOT(pieces);
    for (size_t i = 0; i < n; i++) {
        const lad_data *member = &zip->members[i];
        int axes = 0;
        for (size_t rows = 1; rows < zip->count; axes++) rows *= member->dim[axes].n;
        lad_node *row;
        LAD_TRY(axes_tree(member, axes, arena, &row));
        for (size_t r = 0; r < zip->count; r++) pieces[r * n + i] = lad_run_of(row, row_address(member, axes, r), 1);
    }
    return lad_node_temporary(arena, "zip", pieces, zip->count * n, out);
}

lad_err lad_data_tree(const lad_data *data, lad_arena *arena, lad_node **out) {
    return data->is_zip    ? zip_tree(data, arena, out)
           : data->is_list ? join_tree(data, arena, out)
                           : axes_tree(data, 0, arena, out);
}

/// The type of a zip's row lasts only for a call.
static bool has_zip(const lad_data *data) {
    bool found = data->is_zip;
    for (size_t i = 0; data->is_list && i < data->nmembers; i++) found |= has_zip(&data->members[i]);
    return found;
}

static void describe(const lad_data *data, lad_buf_details *out) {
    *out = (lad_buf_details){.data = data->is_value ? NULL : data->base,
                             .type = data->element && !has_zip(data) ? data->element->type : NULL,
                             .count = data->count,
                             .bytes = data->size,
                             .ndim = (size_t)data->ndim,
                             .signature = lad_data_signature(data, data->count),
                             .contiguous = data->contiguous,
                             .on_device = data->on_device,
                             .resizable = data->vec != NULL};
    for (int k = 0; k < data->ndim; k++) {
        out->shape[k] = data->dim[k].n;
        out->strides[k] = data->dim[k].stride;
    }
}

static bool is_writable(const lad_buf *b) {
    bool writable = !(b->flags & LAD_BUF_CONST_);
    for (size_t i = 0; b->flags & LAD_BUF_JOIN_ && i < b->shape[0]; i++)
        writable &= is_writable((const lad_buf *)b->data + i);
    return writable;
}

lad_err lad_buf_info(const lad_buf *b, lad_buf_details *out) {
    LAD_REQUIRE(out, LAD_ERR_ARG, "there is nowhere to put the details");
    lad_arena arena;
    lad_arena_init(&arena);
    lad_data data;
    const lad_err err = lad_data_open(&data, b, LAD_READ | LAD_WITH_PARTS, (lad_arg){NULL, 0}, &arena);
    if (!err) {
        describe(&data, out);
        out->writable = is_writable(b);
    }
    lad_arena_free(&arena);
    return err;
}
