#include "dist/ids.h"

#include "pack/move.h"

#include <inttypes.h>

lad_err lad_open_ids(lad_data *list, const lad_buf *b, unsigned use, lad_arg arg, lad_arena *arena) {
    LAD_TRY(lad_engine_open(list, b, use, arg, arena));
    LAD_REQUIRE(!list->size || lad_is_integer(list->basic), LAD_ERR_TYPE,
                "%s holds %s, but ids are integers of one type", LAD_NAME(list), lad_element_name(list));
    return LAD_OK;
}

/// An id that is too large becomes negative.
static void widen(lad_basic basic, const char *packed, int64_t *ids, size_t n) {
    const size_t size = lad_basics[basic].size;
    if (size == sizeof *ids) {
        memcpy(ids, packed, n * size);
    } else if (basic == LAD_INT) {
        for (size_t i = 0; i < n; i++) ids[i] = ((const int *)(const void *)packed)[i];
    } else {
        for (ptrdiff_t i = 0, id; (size_t)i < n; i++)
            ids[i] = lad_load_integer(packed + (size_t)i * size, basic, &id) ? id : INT64_MIN;
    }
}

static lad_err check_signs(const lad_data *list, const int64_t *ids, size_t first, size_t n) {
    if (lad_array_is_within(ids, n, sizeof *ids, (size_t)INT64_MAX + 1)) return LAD_OK;
    size_t i = 0;
    while (ids[i] >= 0) i++;
    LAD_REQUIRE(lad_basics[list->basic].family == LAD_SIGNED && ids[i] != INT64_MIN, LAD_ERR_RANGE,
                "%s: id number %zu is outside 0 to 2^63 - 1", LAD_NAME(list), first + i);
    return LAD_FAIL(LAD_ERR_INDEX, "%s: id number %zu is %" PRId64 ", but ids are 0 or more", LAD_NAME(list), first + i,
                    ids[i]);
}

lad_err lad_visit_ids(const lad_data *list, lad_id_visitor *visit, void *context) {
    int64_t ids[LAD_ID_BATCH];
    _Alignas(int64_t) char packed[sizeof ids];
    const size_t all = lad_count_ids(list), size = lad_basics[list->basic].size;
    for (size_t first = 0, n; first < all; first += n) {
        n = lad_min_size(all - first, sizeof packed / lad_max_size(size, sizeof *ids));
        LAD_TRY(lad_pack_to_host(list, first * size, n * size, packed));
        widen(list->basic, packed, ids, n);
        LAD_TRY(check_signs(list, ids, first, n));
        LAD_TRY(visit(context, ids, first, n));
    }
    return LAD_OK;
}

typedef struct {
    const lad_data *list;
    lad_id_visitor *visit;
    void *context;
    char *packed;
} replacement;

static lad_err replace(void *context, int64_t *ids, size_t first, size_t n) {
    const replacement *r = context;
    const lad_basic_facts *facts = &lad_basics[r->list->basic];
    LAD_TRY(r->visit(r->context, ids, first, n));
    for (size_t i = 0; i < n; i++)
        LAD_REQUIRE(lad_store_integer(r->packed + (first + i) * facts->size, r->list->basic, ids[i]), LAD_ERR_RANGE,
                    "%s: id number %zu has the local index %" PRId64 ", which does not fit in %s", LAD_NAME(r->list),
                    first + i, ids[i], facts->type->name);
    return LAD_OK;
}

lad_err lad_replace_ids(const lad_data *list, lad_id_visitor *visit, void *context, lad_arena *arena) {
    replacement r = {list, visit, context, lad_arena_alloc(arena, list->size, 1)};
    LAD_GOT(r.packed);
    LAD_TRY(lad_visit_ids(list, replace, &r));
    return lad_unpack_from_host(list, 0, list->size, r.packed);
}
