/* lad_pack, lad_unpack, lad_copy and their kin. */
#include "base/options.h"
#include "base/warning.h"
#include "pack/copy.h"
#include "pack/move.h"
#include "pack/portable.h"
#include "pack/small.h"
#include "pack/space.h"
#include "view/fit.h"
#include "view/overlap.h"

#include <lading/pack.h>

/// One call's two buffers and its temporaries.
typedef struct {
    lad_arena arena;
    lad_data from, to;
    lad_scratch scratch;
} transfer;

static lad_err open_both(transfer *t, const lad_buf *from, const lad_buf *to, const char *site) {
    lad_arena_init_on(&t->arena, &t->scratch);
    LAD_TRY(lad_engine_open(&t->from, from, LAD_READ, (lad_arg){site, 0}, &t->arena));
    return lad_engine_open(&t->to, to, LAD_WRITE, (lad_arg){site, 1}, &t->arena);
}

static lad_err finish(transfer *t, lad_err err, const char *site, const char *call) {
    lad_arena_free(&t->arena);
    return err ? lad_report_local(err, site, call) : LAD_OK;
}

/// Makes `data` a temporary array of `size` bytes, under its old name.
static lad_err use_bytes(lad_data *data, char *bytes, size_t size) {
    return lad_data_set_span(data, bytes, size, &lad_leaves[LAD_BYTE]);
}

/// A temporary on the host with the first `size` packed bytes of t->from.
static lad_err copy_source(transfer *t, size_t size, char **copy) {
    LAD_GOT(*copy = lad_arena_alloc(&t->arena, size, 1));
    return lad_pack_to_host(&t->from, 0, size, *copy);
}

/// Through a temporary, a chunk at a time.
static lad_err relay(transfer *t, size_t size, bool on_device) {
    const size_t chunk =
        lad_min_size(size, lad_max_size(lad_engine_chunk_size(&t->from, false), lad_engine_chunk_size(&t->to, true)));
    char *between;
    LAD_TRY(lad_staging_for(t->from.on_device ? &t->from : &t->to, on_device, chunk, &t->arena, &between));
    for (size_t done = 0; done < size; done += chunk) {
        LAD_TRY(
            lad_move((lad_portion){&t->from, done, lad_min_size(chunk, size - done), between, on_device, NULL}, false));
        LAD_TRY(
            lad_move((lad_portion){&t->to, done, lad_min_size(chunk, size - done), between, on_device, NULL}, true));
    }
    return LAD_OK;
}

/// The work goes to the stream of the side that is not contiguous, once the other's is idle.
static lad_err move_on_device(transfer *t, size_t size) {
    const bool unpack = !t->to.contiguous;
    const lad_data *view = unpack ? &t->to : &t->from, *flat = unpack ? &t->from : &t->to;
    if (!flat->contiguous || lad_may_disturb(&t->from, &t->to)) return relay(t, size, true);
    if (view->is_list || view->queue.stream != flat->queue.stream) LAD_TRY(lad_space_synchronize(flat));
    return lad_move((lad_portion){view, 0, size, lad_data_start(flat), true, NULL}, unpack);
}

static lad_err move_bytes(transfer *t, size_t size) {
    if (t->to.dense) return lad_pack_to_host(&t->from, 0, size, lad_data_start(&t->to));
    if (t->from.dense) return lad_unpack_from_host(&t->to, 0, size, lad_data_start(&t->from));
    lad_direct_copy plan;
    if (!lad_plan_direct_copy(&t->from, &t->to, &plan)) return relay(t, size, false);
    lad_copy_directly(&plan, &t->from, &t->to);
    return LAD_OK;
}

/// Moves the first `size` packed bytes of t->from to the start of t->to, which is a vector or large enough.
static lad_err deliver(transfer *t, size_t size, lad_resize_policy resize) {
    LAD_TRY(lad_shield_indices(&t->from, &t->to, &t->arena));
    if (lad_same_device(&t->from, &t->to)) return move_on_device(t, size);
    if (lad_may_disturb(&t->from, &t->to)) {
        char *copy;
        LAD_TRY(copy_source(t, size, &copy));
        LAD_TRY(use_bytes(&t->from, copy, size));
    }
    if (t->to.vec) LAD_TRY(lad_fit_vector(&t->to, size, resize, false));
    LAD_TRY(move_bytes(t, size));
    return t->to.vec ? lad_commit_vector(&t->to, size, resize) : LAD_OK;
}

static lad_err size_of(const lad_data *data, bool portable, size_t *size) {
    bool overflow = false;
    *size = portable ? lad_portable_size(data, &overflow) : data->size;
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "the portable size of %s overflows", LAD_NAME(data));
    return LAD_OK;
}

/// Replaces t->from by its conversion. That goes to a temporary, so a value that does not fit changes nothing.
static lad_err convert_source(transfer *t, bool outwards, size_t count, size_t from_size, size_t to_size) {
    char *from = lad_data_start(&t->from), *to = lad_arena_alloc(&t->arena, to_size, 1);
    LAD_GOT(to);
    if (!t->from.dense) LAD_TRY(copy_source(t, from_size, &from));
    const lad_err err =
        outwards ? lad_to_portable(&t->from, count, from, to) : lad_from_portable(&t->to, count, from, to);
    return err ? lad_blame(err, LAD_NAME(&t->from)) : use_bytes(&t->from, to, to_size);
}

static lad_err pack(transfer *t, const lad_pack_opts *o) {
    size_t size;
    LAD_TRY(lad_check_bytes(&t->to));
    LAD_TRY(size_of(&t->from, o->portable, &size));
    LAD_REQUIRE(t->to.vec || size <= t->to.size, LAD_ERR_SIZE, "%s holds %zu bytes, but %s packs into %zu",
                LAD_NAME(&t->to), t->to.size, LAD_NAME(&t->from), size);
    if (o->portable) LAD_TRY(convert_source(t, true, t->from.count, t->from.size, size));
    LAD_TRY(deliver(t, size, o->resize));
    if (o->used) *o->used = size;
    return LAD_OK;
}

static lad_err unpack(transfer *t, const lad_pack_opts *o) {
    LAD_TRY(lad_check_bytes(&t->from));
    size_t count = t->to.count, used = t->from.size;
    if (t->to.vec) {
        const size_t item = o->portable ? t->to.element->portable_size : t->to.item;
        count = item ? used / item : 0;
        LAD_REQUIRE(count * item == used, LAD_ERR_SIZE,
                    "%s holds %zu bytes, which is no whole number of %s at %zu bytes each", LAD_NAME(&t->from), used,
                    lad_element_name(&t->to), item);
    } else {
        LAD_TRY(size_of(&t->to, o->portable, &used));
        LAD_REQUIRE(used <= t->from.size, LAD_ERR_SIZE, "%s holds %zu bytes, but %s needs %zu", LAD_NAME(&t->from),
                    t->from.size, LAD_NAME(&t->to), used);
    }
    bool overflow = false;
    const size_t size = lad_size_mul(count, t->to.item, &overflow);
    LAD_REQUIRE(!overflow, LAD_ERR_OVERFLOW, "the size of %s overflows", LAD_NAME(&t->to));
    if (o->portable) LAD_TRY(convert_source(t, false, count, used, size));
    LAD_TRY(deliver(t, size, o->resize));
    if (o->used) *o->used = used;
    return LAD_OK;
}

static lad_err copy(transfer *t, const lad_copy_opts *o) {
    LAD_TRY(lad_check_types(&t->from, &t->to));
    LAD_REQUIRE(t->to.vec || t->to.size == t->from.size, LAD_ERR_SIZE, "%s holds %s, but %s holds %s",
                LAD_NAME(&t->from), lad_amount(&t->from, t->from.size).text, LAD_NAME(&t->to),
                lad_amount(&t->to, t->to.size).text);
    return deliver(t, t->from.size, o->resize);
}

/// Returns whether it has done the call's work.
static bool move_small(const lad_buf *b, const lad_buf *bytes, bool unpack, const lad_pack_opts *o) {
    lad_small s;
    if (o->portable || !b || !bytes || !lad_is_flat(bytes, !unpack) ||
        !lad_is_character((lad_basic)bytes->type->basic) || !lad_small_open_views(&s, b, unpack) ||
        s.size > bytes->count || !lad_small_avoids(&s, bytes->data, s.size))
        return false;
    lad_small_move(&s, bytes->data, unpack);
    if (o->used) *o->used = s.size;
    return true;
}

lad_err lad_pack(const lad_buf *b, const lad_buf *bytes, const lad_pack_opts *opts) {
    LAD_OPTIONS(lad_pack_opts, o, opts);
    if (o_error) return lad_report_local(o_error, o.site, __func__);
    if (move_small(b, bytes, false, &o)) return LAD_OK;
    transfer t;
    const lad_err err = open_both(&t, b, bytes, o.site);
    return finish(&t, err ? err : pack(&t, &o), o.site, "lad_pack");
}

lad_err lad_unpack(const lad_buf *bytes, const lad_buf *b, const lad_pack_opts *opts) {
    LAD_OPTIONS(lad_pack_opts, o, opts);
    if (o_error) return lad_report_local(o_error, o.site, __func__);
    if (move_small(b, bytes, true, &o)) return LAD_OK;
    transfer t;
    const lad_err err = open_both(&t, bytes, b, o.site);
    return finish(&t, err ? err : unpack(&t, &o), o.site, "lad_unpack");
}

lad_err lad_copy(const lad_buf *from, const lad_buf *to, const lad_copy_opts *opts) {
    LAD_OPTIONS(lad_copy_opts, o, opts);
    LAD_TRY(lad_report_local(o_error, o.site, __func__));
    transfer t;
    const lad_err err = open_both(&t, from, to, o.site);
    return finish(&t, err ? err : copy(&t, &o), o.site, "lad_copy");
}

static lad_err open_one(transfer *t, const lad_buf *b, unsigned use, const char *site) {
    lad_arena_init_on(&t->arena, &t->scratch);
    return lad_engine_open(&t->from, b, use, (lad_arg){site, 0}, &t->arena);
}

size_t lad_packed_size(const lad_buf *b, const lad_packed_size_opts *opts) {
    LAD_OPTIONS(lad_packed_size_opts, o, opts);
    if (lad_report_local(o_error, o.site, __func__)) return 0;
    transfer t;
    size_t size = 0;
    const lad_err err = open_one(&t, b, LAD_READ, o.site);
    return finish(&t, err ? err : size_of(&t.from, o.portable, &size), o.site, "lad_packed_size") ? 0 : size;
}

static lad_err open_range(transfer *t, const lad_buf *b, unsigned use, size_t offset, size_t size, const void *packed) {
    LAD_TRY(open_one(t, b, use | LAD_IN_PART, NULL));
    LAD_REQUIRE(offset <= t->from.size && size <= t->from.size - offset, LAD_ERR_INDEX,
                "%zu bytes from %zu are outside the %zu that the buffer packs into", size, offset, t->from.size);
    LAD_REQUIRE(packed || !size, LAD_ERR_BUFFER, "the packed bytes are at NULL");
    return lad_blame(lad_check_indices_in(&t->from, offset, size), LAD_NAME(&t->from));
}

lad_err lad_pack_range(const lad_buf *b, size_t offset, size_t size, void *packed) {
    transfer t;
    const lad_err err = open_range(&t, b, LAD_READ, offset, size, packed);
    return finish(&t, err ? err : lad_pack_to_host(&t.from, offset, size, packed), NULL, "lad_pack_range");
}

lad_err lad_unpack_range(const lad_buf *b, size_t offset, size_t size, const void *packed) {
    transfer t;
    const lad_err err = open_range(&t, b, LAD_WRITE, offset, size, packed);
    return finish(&t, err ? err : lad_unpack_from_host(&t.from, offset, size, packed), NULL, "lad_unpack_range");
}

const char *lad_kernel_name(const lad_buf *b) {
    transfer t;
    const lad_err err = open_one(&t, b, LAD_READ | LAD_WITH_PARTS, NULL);
    const char *name = err ? NULL : lad_engine_kernel(&t.from, false);
    finish(&t, err, NULL, "lad_kernel_name");
    return name;
}
