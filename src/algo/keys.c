#include "algo/keys.h"

#include "bridge/reduce.h"

#include <float.h>
#include <math.h>

/* A long double has several formats, so it is taken apart by arithmetic: into its sign and exponent, and two words of
 * significand. */

enum { INFINITE_EXPONENT = 1 << 20 };

static long double load_extended(const char *at) {
    long double x;
    memcpy(&x, at, sizeof x);
    return x;
}

static uint64_t extended_head(const char *at) {
    const long double x = load_extended(at);
    const int exponent = isnan(x)   ? INFINITE_EXPONENT + 1
                         : isinf(x) ? INFINITE_EXPONENT
                         : x == 0   ? 0
                                    : ilogbl(x) + INFINITE_EXPONENT / 2;
    return (signbit(x) ? LAD_TOP_BIT : 0) | (uint64_t)exponent;
}

static uint64_t extended_digits(const char *at, bool lower) {
    const long double x = load_extended(at);
    if (!isfinite(x)) return 0;
    int exponent;
    const long double upper = ldexpl(frexpl(fabsl(x), &exponent), 64);
    const uint64_t digits = (uint64_t)(lower ? ldexpl(upper - floorl(upper), 64) : upper);
    return x < 0 ? ~digits : digits;
}

static uint64_t extended_upper(const char *at) { return extended_digits(at, false); }
static uint64_t extended_lower(const char *at) { return extended_digits(at, true); }

enum { MOST_WORDS = 3 };

/// Returns how many words a number has.
static size_t words_of(lad_basic basic, lad_key_word *words) {
    const size_t size = lad_basics[basic].size, upper = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 0 : 8;
    if (basic == LAD_LDOUBLE) {
        words[0] = (lad_key_word){.infinity = INFINITE_EXPONENT, .read = extended_head};
        words[1] = (lad_key_word){.read = extended_upper};
        words[2] = (lad_key_word){.read = extended_lower};
        return LDBL_MANT_DIG > 64 ? 3 : 2;
    }
    words[0] = (lad_key_word){.width = size, .flip = lad_basics[basic].family == LAD_SIGNED ? LAD_TOP_BIT : 0};
    if (lad_basics[basic].family == LAD_REAL) {
        const int exponent_bits = size == 2 ? 5 : size == 4 ? 8 : 11;
        words[0].infinity = LAD_TOP_BIT - (LAD_TOP_BIT >> exponent_bits);
    }
    if (size <= 8) return 1;
    words[0] = (lad_key_word){.offset = upper, .width = 8, .flip = words[0].flip};
    words[1] = (lad_key_word){.offset = 8 - upper, .width = 8};
    return 2;
}

/// The arrays of a zip, or the one of any other buffer.
static size_t columns_of(const lad_data *data, const lad_data **first) {
    *first = data->is_zip ? data->members : data;
    return data->is_zip ? data->nmembers : 1;
}

static bool is_list_of_elements(const lad_data *data) { return data->ndim == 1 && data->picked == LAD_NO_AXIS; }

/// Where a packed row has the number that is at `address` in the first row, and a `stride` further in each next; or -1.
static int64_t find_in_rows(const lad_data *rows, const char *address, ptrdiff_t stride, size_t size) {
    const lad_data *column;
    size_t packed = 0;
    for (size_t n = columns_of(rows, &column); n; n--, column++) {
        if (!is_list_of_elements(column)) return -1;
        for (size_t i = 0; i < column->element->elements; i++) {
            ptrdiff_t offset;
            const size_t found = lad_basics[lad_node_locate(column->element, i, &offset)].size;
            if (lad_address(column->base, offset) == address && found == size && column->dim[0].stride == stride)
                return (int64_t)packed;
            packed += found;
        }
    }
    return -1;
}

/// The same for number i of a key.
static int64_t find_number(const lad_data *rows, const lad_data *keys, size_t i, size_t size) {
    const lad_data *column;
    for (size_t n = columns_of(keys, &column); n && is_list_of_elements(column); n--, column++) {
        if (i >= column->element->elements) {
            i -= column->element->elements;
            continue;
        }
        ptrdiff_t offset;
        lad_node_locate(column->element, i, &offset);
        return find_in_rows(rows, lad_address(column->base, offset), column->dim[0].stride, size);
    }
    return -1;
}

lad_err lad_lay_out_keys(const lad_table *t, const lad_rows *keys, bool descending, lad_key_layout *layout) {
    const lad_node *element = keys->data.element;
    const size_t numbers = keys->per_row * element->elements;
    layout->n = 0;
    layout->words = lad_arena_alloc(&t->op->arena, numbers, MOST_WORDS * sizeof *layout->words);
    layout->places = lad_arena_zeroed(&t->op->arena, numbers, sizeof(int64_t[MOST_WORDS][4]));
    LAD_GOT(layout->words && layout->places);
    for (size_t i = 0, packed = 0, size; i < numbers; i++, packed += size) {
        ptrdiff_t unused;
        const lad_basic basic = lad_node_locate(element, i % element->elements, &unused);
        LAD_REQUIRE(lad_basics[basic].family != LAD_COMPLEX, LAD_ERR_TYPE, "%s holds %s, which has no order",
                    LAD_NAME(&keys->data), lad_basics[basic].type->name);
        size = lad_basics[basic].size;
        const int64_t in_row = keys == &t->rows ? (int64_t)packed : find_number(&t->rows.data, &keys->data, i, size);
        for (size_t n = words_of(basic, layout->words + layout->n); n; n--, layout->n++) {
            lad_key_word *word = &layout->words[layout->n];
            int64_t *place = layout->places + 2 * layout->n;
            if (keys->n) place[0] = in_row < 0 ? -1 : in_row + (int64_t)word->offset;
            if (keys->n) place[1] = in_row < 0 ? -1 : ~place[0];
            word->offset += packed;
            if (descending) word->flip = ~word->flip;
        }
    }
    return LAD_OK;
}

/// Ranks that differ leave a bit set both in a place and in its complement. One without rows has no say.
lad_err lad_place_keys(lad_table *t, const lad_rows *keys, const lad_key_layout *layout) {
    if (keys == &t->rows) return LAD_OK;
    int64_t *all = layout->places + 2 * layout->n, dissent = 0;
    LAD_TRY(lad_reduce_words(&t->posts, LAD_ALLREDUCE, LAD_OP_BOR, layout->places, all, 2 * layout->n));
    for (size_t i = 0; i < layout->n; i++) dissent |= all[2 * i] & all[2 * i + 1];
    for (size_t i = 0; i < layout->n; i++)
        layout->words[i].offset = dissent ? t->rows.row_size + layout->words[i].offset : (size_t)all[2 * i];
    if (!dissent) return LAD_OK;
    t->keys = keys;
    t->record_size += keys->row_size;
    return LAD_OK;
}
