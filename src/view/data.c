#include "view/data.h"

#include "base/warning.h"
#include "view/on.h"
#include "view/overlap.h"
#include "view/zip.h"

#include <string.h>

lad_err lad_data_measure(lad_data *data, bool on_device) {
    const lad_node *element = data->element;
    bool overflow = false, dense = element->dense && data->picked == LAD_NO_AXIS;
    lad_interval reach = element->span;
    size_t count = 1;
    for (int k = data->ndim; k-- > 0;) {
        const lad_dim dim = data->dim[k];
        dense &= dim.n == 1 || (size_t)dim.stride == count * element->size;
        count = lad_size_mul(count, dim.n, &overflow);
        if (dim.n) reach = lad_interval_repeat(reach, k == data->picked ? data->rows : dim.n, dim.stride, &overflow);
    }
    lad_offset_sub(reach.high, reach.low, &overflow);
    data->count = count;
    data->item = element->size;
    data->size = lad_size_mul(count, element->size, &overflow);
    data->basic = element->basic;
    data->on_device = on_device && data->size;
    data->contiguous = dense || !data->size;
    data->dense = data->contiguous && !data->on_device;
    data->reach = lad_interval_shift(reach, (ptrdiff_t)(uintptr_t)data->base, &overflow);
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "the size overflows");
    return LAD_OK;
}

static void set_axis(lad_data *data, void *base, size_t count, lad_node *element) {
    data->base = base;
    data->element = element;
    data->is_list = data->is_zip = data->is_value = false;
    data->ndim = 1;
    data->picked = LAD_NO_AXIS;
    data->dim[0] = (lad_dim){count, lad_extent(element)};
}

/// So many numbers that no size or address can overflow.
#define MOST_NUMBERS (LAD_MAX_SIZE >> 8)

/// What lad_data_measure finds for a span of numbers, which is on the path of most calls.
static inline bool set_numbers(lad_data *data, void *base, size_t count, lad_node *number) {
    const ptrdiff_t low = (ptrdiff_t)(uintptr_t)base;
    if (count > MOST_NUMBERS || __builtin_add_overflow(low, count * number->size, &data->reach.high)) return false;
    set_axis(data, base, count, number);
    data->reach.low = low;
    data->count = count;
    data->item = number->size;
    data->size = count * number->size;
    data->basic = number->basic;
    data->dense = data->contiguous = true;
    data->on_device = false;
    return true;
}

lad_err lad_data_set_span(lad_data *data, void *base, size_t count, lad_node *element) {
    if (element->leaf && set_numbers(data, base, count, element)) return LAD_OK;
    set_axis(data, base, count, element);
    return lad_data_measure(data, false);
}

void lad_data_move(lad_data *data, ptrdiff_t distance) {
    bool overflow = false;
    data->reach = lad_interval_shift(data->reach, distance, &overflow);
    if (!data->is_list) data->base = lad_address(data->base, distance);
    for (size_t i = 0; data->is_list && i < data->nmembers; i++) lad_data_move(&data->members[i], distance);
}

/// Indices `first` to `end` - 1.
static lad_err check_some_indices(const lad_data *data, size_t first, size_t end) {
    lad_ints some = data->pick;
    some.data = lad_address(some.data, (ptrdiff_t)first * some.stride);
    some.count = end - first;
    const size_t bad = first + lad_ints_find_outside(&some, data->rows);
    if (bad == end) return LAD_OK;
    ptrdiff_t index;
    LAD_REQUIRE(lad_ints_get(&data->pick, bad, &index), LAD_ERR_INDEX, "index number %zu is too large", bad);
    return LAD_FAIL(LAD_ERR_INDEX, "index number %zu is %td, but there are %zu rows", bad, index, data->rows);
}

static bool has_host_list(const lad_data *data) { return data->picked != LAD_NO_AXIS && !data->pick.on_device; }

/// The members of a join often share one list.
static bool picks_alike(const lad_data *a, const lad_data *b) {
    return has_host_list(a) && has_host_list(b) && a->rows == b->rows && a->pick.data == b->pick.data &&
           a->pick.count == b->pick.count && a->pick.stride == b->pick.stride && a->pick.basic == b->pick.basic;
}

lad_err lad_check_indices(const lad_data *data) {
    for (size_t i = 0; data->is_list && i < data->nmembers; i++)
        if (!i || !picks_alike(&data->members[i - 1], &data->members[i])) LAD_TRY(lad_check_indices(&data->members[i]));
    return has_host_list(data) ? check_some_indices(data, 0, data->pick.count) : LAD_OK;
}

lad_err lad_check_indices_in(const lad_data *data, size_t offset, size_t size) {
    enum { FEW = 8 }; // that the engine turns into offsets all at once
    if (data->is_zip && size) {
        const size_t first = offset / data->item, rows = (offset + size - 1) / data->item + 1 - first;
        for (size_t i = 0; i < data->nmembers; i++)
            LAD_TRY(
                lad_check_indices_in(&data->members[i], first * lad_row_size(data, i), rows * lad_row_size(data, i)));
        return LAD_OK;
    }
    for (const lad_data *member = data->is_list ? data->members : NULL; member && size; member++) {
        const size_t skip = lad_min_size(offset, member->size), take = lad_min_size(size, member->size - skip);
        LAD_TRY(lad_check_indices_in(member, skip, take));
        offset -= skip;
        size -= take;
    }
    if (!size || !has_host_list(data)) return LAD_OK;
    size_t row = data->item;
    for (int k = data->picked + 1; k < data->ndim; k++) row *= data->dim[k].n;
    const size_t n = data->pick.count, first = offset / row % n, rows = (offset % row + size - 1) / row + 1;
    if (rows >= n || n <= FEW) return check_some_indices(data, 0, n);
    LAD_TRY(check_some_indices(data, first, lad_min_size(first + rows, n)));
    return first + rows > n ? check_some_indices(data, 0, first + rows - n) : LAD_OK;
}

/// The rows of another rank's window are not those of this rank's, so the pick has as many as it reaches.
static size_t rows_reached(const lad_ints *pick) {
    size_t rows = 0;
    for (size_t i = 0; i < pick->count; i++) {
        ptrdiff_t index;
        if (lad_ints_get(pick, i, &index) && index >= 0) rows = lad_max_size(rows, (size_t)index + 1);
    }
    return rows;
}

/// For a device view, only its memory space can tell where the indices are, so they are checked later.
static lad_err open_pick(lad_data *data, const lad_buf *b, unsigned use, bool on_device) {
    data->picked = b->pick_axis;
    data->pick = b->pick;
    lad_ints_settle(&data->pick);
    data->rows = data->dim[data->picked].n;
    data->dim[data->picked].n = data->pick.count;
    data->vec = NULL;
    LAD_REQUIRE(on_device || !data->pick.on_device, LAD_ERR_BUFFER, "its indices are on a device, but it is not");
    if (use & LAD_REMOTE && !on_device && !data->picked) data->rows = rows_reached(&data->pick);
    return on_device || use & LAD_IN_PART ? LAD_OK : lad_check_indices(data);
}

/// What a join hands down to its members.
typedef struct {
    unsigned use;
    lad_arena *arena;
    const char *fields;
    const lad_buf *device; ///< the innermost that is marked lad_device
    int depth;
} context;

static lad_err open_any(lad_data *data, const lad_buf *b, context c);

static lad_err open_element(lad_data *data, const lad_type *type, const context *c) {
    LAD_TRY(lad_node_of(type, &data->element));
    if (data->element->held) LAD_TRY(lad_node_release_with(c->arena, lad_node_retain(data->element)));
    if (c->fields) LAD_TRY(lad_node_select(data->element, c->fields, &data->element));
    LAD_REQUIRE(!data->element->indirect, LAD_ERR_TYPE, "%s has pointers: write lad_object to serialize it",
                data->element->name);
    return LAD_OK;
}

static inline bool ends_array(const lad_buf *b, size_t count) {
    return b->hints & LAD_HINT_WHOLE_ || (!(b->flags & LAD_BUF_STRIDED_) && b->beyond == count + 1);
}

/// Opens one number, or a span or a vector of them, without settling a copy. It leaves all faults to open_any.
static inline bool open_numbers(lad_data *data, const lad_buf *b, unsigned use) {
    const uint32_t allowed = use & LAD_WRITE ? LAD_BUF_VEC_ : LAD_BUF_VEC_ | LAD_BUF_CONST_;
    if (b->flags & ~allowed || !b->data || !b->type || !b->type->basic) return false;
    lad_any_vec *vec = b->flags & LAD_BUF_VEC_ ? b->data : NULL;
    const size_t count = vec ? vec->len : b->ndim ? b->shape[0] : 1;
    if (vec ? count && !vec->data : b->ndim > 1 || lad_exceeds_allocation(b, count)) return false;
    data->vec = vec;
    data->origin = vec ? vec->data : b->data;
    data->ends_array = ends_array(b, count);
    if (!set_numbers(data, vec ? vec->data : b->data, count, &lad_leaves[b->type->basic])) return false;
    if (!vec) data->ndim = b->ndim;
    return true;
}

static lad_err add_ghosts(lad_data *data, const lad_buf *b) {
    const lad_local_shape *shape = b->distribution;
    LAD_REQUIRE(!(b->hints & LAD_HINT_NO_GHOSTS_), LAD_ERR_SIZE, "it has no room for ghosts: its shape must be %s",
                lad_shape_phrase((size_t)shape->ndim, shape->length).text);
    for (int k = 0; k < shape->ndim; k++) {
        data->base = lad_address(data->base, (ptrdiff_t)(0 - shape->before[k] * (size_t)data->dim[k].stride));
        data->dim[k].n = shape->length[k];
    }
    return LAD_OK;
}

static lad_err open_view(lad_data *data, const lad_buf *given, const context *c) {
    lad_buf settled;
    const lad_buf *b = given;
    if (!(b->flags & LAD_BUF_STRIDED_)) {
        settled = *given;
        b = &settled;
        if (c->use & LAD_REMOTE && !c->device) settled.beyond = 0;
        if (c->device) settled.flags |= LAD_BUF_DEVICE_;
        lad_buf_settle(&settled, "this call");
    }
    LAD_REQUIRE(!lad_buf_is_bad(b), lad_buf_error(b), "%s", b->error.text);
    LAD_TRY(open_element(data, b->type, c));

    data->is_value = b->flags & LAD_BUF_VALUE_;
    LAD_REQUIRE(!data->is_value || !c->device, LAD_ERR_BUFFER, "%s", lad_not_for_device(b).error.text);
    LAD_REQUIRE(!data->is_value || !(c->use & LAD_UNSTAGED), LAD_ERR_BUFFER,
                "a lad_value is gone when this call returns: name it and write &x");
    data->base = data->is_value ? memcpy(data->value, b->value, sizeof data->value) : b->data;
    data->vec = given->flags & LAD_BUF_VEC_ && !c->depth ? given->data : NULL;
    data->origin = b->origin;
    data->ndim = b->ndim;
    for (int k = 0; k < b->ndim; k++) data->dim[k] = (lad_dim){b->shape[k], b->strides[k]};
    if (b->flags & LAD_BUF_PICK_) LAD_TRY(open_pick(data, b, c->use, c->device));
    if (c->use & LAD_WITH_GHOSTS) LAD_TRY(add_ghosts(data, b));
    LAD_TRY(lad_data_measure(data, c->device));
    data->ends_array = ends_array(given, data->count);
    if (b->hints & LAD_HINT_MISREAD_)
        lad_warn(data->arg.site, NULL, -1, "%s reads as %s memory that holds %s", LAD_NAME(data), b->type->name,
                 lad_basics[b->hints & LAD_HINT_MISREAD_].type->name);
    if (c->device) data->queue.stream = c->device->stream;

    enum { FIRST_PAGE = 4096 };
    LAD_REQUIRE(!data->size || data->base || c->use & LAD_REMOTE || data->reach.low >= FIRST_PAGE, LAD_ERR_BUFFER,
                "it is at NULL, but its type does not hold absolute addresses");
    return LAD_OK;
}

/// Adds a member to the join's totals. Empty members have no say in its type.
static lad_err add_member(lad_data *join, const lad_data *member, bool first) {
    if (first || (!join->size && member->size)) {
        join->element = member->element;
        join->basic = member->basic;
        join->reach = member->reach;
    } else if (member->size) {
        join->element = join->element && member->element ? lad_common_unit(join->element, member->element) : NULL;
        if (join->basic != member->basic) join->basic = LAD_MIXED;
        join->reach = lad_interval_hull(join->reach, member->reach);
    }
    join->on_device |= member->on_device;
    bool overflow = false;
    join->size = lad_size_add(join->size, member->size, &overflow);
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "the size overflows");
    return LAD_OK;
}

static lad_err open_member(lad_data *member, const lad_buf *list, size_t i, context c) {
    if ((list->flags & (LAD_BUF_JOIN_ | LAD_BUF_ZIP_)) == LAD_BUF_JOIN_)
        return open_any(member, (const lad_buf *)list->data + i, c);
    const lad_buf b =
        list->flags & LAD_BUF_ZIP_ ? lad_zip_member(list, i) : lad_vec_buf((lad_any_vec *)list->data + i, list->type);
    return open_any(member, &b, c);
}

static lad_err finish_zip(lad_data *data, const lad_buf *b, const context *c) {
    LAD_REQUIRE(!c->device, LAD_ERR_UNSUPPORTED, LAD_NO_DEVICE_ZIPS);
    LAD_TRY(lad_finish_zip(data, b, c->arena));
    if (c->depth > 1 || !lad_is_resizable(b)) return LAD_OK;
    for (size_t i = 0; i < data->nmembers; i++) {
        data->members[i].vec = ((const lad_buf *)b->data)[i].data;
        for (size_t k = 0; c->use & LAD_WRITE && k < i; k++)
            LAD_REQUIRE(data->members[k].vec != data->members[i].vec, LAD_ERR_OVERLAP,
                        "members %zu and %zu are the same vector, so it cannot be an output", k, i);
    }
    data->vec = data->members->vec;
    return LAD_OK;
}

static lad_err open_list(lad_data *data, const lad_buf *b, context c) {
    LAD_REQUIRE(++c.depth <= LAD_MAX_DEPTH, LAD_ERR_LIMIT, "joins nest at most %d deep", LAD_MAX_DEPTH);
    c.use &= ~(unsigned)LAD_WITH_PARTS;
    *data = (lad_data){.arg = data->arg,
                       .element = &lad_leaves[LAD_BYTE],
                       .is_list = true,
                       .picked = LAD_NO_AXIS,
                       .nmembers = b->shape[0]};
    LAD_GOT(data->members = lad_arena_alloc(c.arena, b->shape[0], sizeof *data->members));
    for (size_t i = 0; i < b->shape[0]; i++) {
        lad_data *member = &data->members[i];
        member->arg = data->arg;
        const lad_err err = open_member(member, b, i, c);
        if (err) return c.depth > 1 ? err : lad_blame(err, lad_phrase_of("member %zu", i).text);
        LAD_TRY(add_member(data, member, i == 0));
    }
    if (b->flags & LAD_BUF_ZIP_) return finish_zip(data, b, &c);
    data->item = data->element ? data->element->size : data->size;
    data->count = data->item ? data->size / data->item : 0;
    data->dense = data->contiguous = !data->size;
    return LAD_OK;
}

__attribute__((noinline)) static lad_err open_any(lad_data *data, const lad_buf *b, context c) {
    const bool divided = b->flags & LAD_BUF_COUNTS_;
    LAD_REQUIRE(!divided || c.use & LAD_WITH_PARTS, LAD_ERR_BUFFER,
                "lad_parts is only for the side of a v call that has a block for each rank");
    LAD_REQUIRE(!(c.use & LAD_WRITE) || !(b->flags & LAD_BUF_CONST_), LAD_ERR_BUFFER,
                "it is const or input only, and cannot be an output");
    if (b->flags & LAD_BUF_FIELDS_) {
        LAD_REQUIRE(!c.fields, LAD_ERR_BUFFER, "a buffer can have only one lad_fields");
        c.fields = b->fields;
    }
    if (b->flags & LAD_BUF_DEVICE_) c.device = b;
    data->is_list = data->is_zip = false;
    data->picked = LAD_NO_AXIS;
    LAD_TRY(b->flags & LAD_BUF_LIST ? open_list(data, b, c) : open_view(data, b, &c));
    LAD_REQUIRE(!(c.use & LAD_WRITE) || data->contiguous || !lad_overlaps_itself(data), LAD_ERR_OVERLAP,
                "its elements overlap, so it cannot be an output");
    return LAD_OK;
}

lad_err lad_data_open(lad_data *data, const lad_buf *b, unsigned use, lad_arg arg, lad_arena *arena) {
    data->arg = arg;
    if (b && open_numbers(data, b, use)) return LAD_OK;
    const lad_err err =
        b ? open_any(data, b, (context){.use = use, .arena = arena}) : LAD_FAIL(LAD_ERR_BUFFER, "it is NULL");
    if (err) lad_blame(err, LAD_NAME(data));
    return err;
}
