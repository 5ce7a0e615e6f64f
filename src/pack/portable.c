#include "pack/portable.h"

#include "pack/quad.h"

#include <string.h>

enum { BIG_ENDIAN_HOST = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };

typedef struct {
    const char *from;
    char *to;
    bool outwards; ///< from native to portable
    size_t done;   ///< basic elements, for messages
    bool little;   ///< the portable side is little-endian
} converter;

#define SWAP_ALL(T, swap)                                   \
    for (size_t i = 0; i < n; i++) {                        \
        T word;                                             \
        memcpy(&word, from + i * sizeof word, sizeof word); \
        word = swap(word);                                  \
        memcpy(to + i * sizeof word, &word, sizeof word);   \
    }

/// Reverses the bytes of each of n numbers.
static void reverse(char *to, const char *from, size_t n, size_t width) {
    if (width == 1) {
        memcpy(to, from, n * width);
    } else if (width == 2) {
        SWAP_ALL(uint16_t, __builtin_bswap16)
    } else if (width == 4) {
        SWAP_ALL(uint32_t, __builtin_bswap32)
    } else if (width == 8) {
        SWAP_ALL(uint64_t, __builtin_bswap64)
    } else {
        for (size_t i = 0; i < n * width; i++) to[i] = from[i ^ (width - 1)];
    }
}

/// Between the host's byte order and big-endian.
static void reorder(char *to, const char *from, size_t width) {
    if (BIG_ENDIAN_HOST)
        memcpy(to, from, width);
    else
        reverse(to, from, 1, width);
}

/// An integer that is wider in memory than in external32, where a wide character is unsigned.
static bool convert_narrow(const converter *c, lad_basic leaf) {
    const lad_basic_facts *facts = &lad_basics[leaf];
    const bool is_signed = facts->family == LAD_SIGNED && leaf != LAD_MPI_WCHAR;
    const size_t extra = facts->size - facts->portable_size;
    char wide[8] = {0};
    if (c->outwards)
        reorder(wide, c->from, facts->size);
    else
        memcpy(wide + extra, c->from, facts->portable_size);
    char fill[8];
    memset(fill, is_signed && wide[extra] & 0x80 ? 0xFF : 0, sizeof fill);
    if (c->outwards) {
        memcpy(c->to, wide + extra, facts->portable_size);
        return memcmp(wide, fill, extra) == 0;
    }
    memcpy(wide, fill, extra);
    reorder(c->to, wide, facts->size);
    return true;
}

static bool convert_long_doubles(const converter *c, size_t n) {
    const size_t pieces = c->little ? 1 : LAD_QUAD_SIZE; // reversing single bytes copies them
    for (size_t i = 0; i < n; i++) {
        char quad[LAD_QUAD_SIZE];
        if (c->outwards) {
            lad_quad_write(quad, c->from + i * sizeof(long double));
            reverse(c->to + i * sizeof quad, quad, pieces, sizeof quad / pieces);
        } else {
            reverse(quad, c->from + i * sizeof quad, pieces, sizeof quad / pieces);
            if (!lad_quad_read(c->to + i * sizeof(long double), quad)) return false;
        }
    }
    return true;
}

static void advance(converter *c, const lad_basic_facts *facts, size_t count) {
    c->from += count * (c->outwards ? facts->size : facts->portable_size);
    c->to += count * (c->outwards ? facts->portable_size : facts->size);
    c->done += count;
}

static lad_err convert_leaves(void *context, lad_basic leaf, size_t count) {
    converter *c = context;
    const lad_basic_facts *facts = &lad_basics[leaf];
    const size_t parts = facts->family == LAD_COMPLEX ? 2 : 1;
    const bool is_long_double = leaf == LAD_LDOUBLE || leaf == LAD_CLDOUBLE;
    if (!is_long_double && facts->size == facts->portable_size) {
        if (c->little == BIG_ENDIAN_HOST)
            reverse(c->to, c->from, count * parts, facts->size / parts);
        else
            memcpy(c->to, c->from, count * facts->size);
        for (size_t i = 0; leaf == LAD_BOOL && i < count; i++) c->to[i] = (char)(c->to[i] != 0);
        advance(c, facts, count);
        return LAD_OK;
    }
    for (size_t i = 0; i < count; i++) {
        LAD_REQUIRE(is_long_double ? convert_long_doubles(c, parts) : convert_narrow(c, leaf), LAD_ERR_RANGE,
                    "basic element %zu does not fit in %s %s", c->done, c->outwards ? "external32's" : "this machine's",
                    facts->type->name);
        advance(c, facts, 1);
    }
    return LAD_OK;
}

/// A join's members may differ in their aliases.
static lad_err convert(const lad_data *data, size_t count, converter *c) {
    if (!lad_is_join(data)) return lad_node_visit(data->element, count, convert_leaves, c);
    for (size_t i = 0; i < data->nmembers; i++) LAD_TRY(convert(&data->members[i], data->members[i].count, c));
    return LAD_OK;
}

size_t lad_portable_size(const lad_data *data, bool *overflow) {
    size_t size = lad_is_join(data) ? 0 : lad_size_mul(data->count, data->element->portable_size, overflow);
    for (size_t i = 0; lad_is_join(data) && i < data->nmembers; i++)
        size = lad_size_add(size, lad_portable_size(&data->members[i], overflow), overflow);
    return size;
}

lad_err lad_to_portable(const lad_data *data, size_t count, const char *native, char *portable) {
    return convert(data, count, &(converter){native, portable, true, 0, false});
}

lad_err lad_from_portable(const lad_data *data, size_t count, const char *portable, char *native) {
    return convert(data, count, &(converter){portable, native, false, 0, false});
}

bool lad_is_stored_as_packed(const lad_node *node) {
    return !BIG_ENDIAN_HOST && !(node->basics & (1U << LAD_BOOL | 1U << LAD_LDOUBLE | 1U << LAD_CLDOUBLE));
}

lad_err lad_convert_stored(const lad_node *node, size_t count, const char *from, char *to, bool outwards) {
    return lad_node_visit(node, count, convert_leaves, &(converter){from, to, outwards, 0, true});
}
