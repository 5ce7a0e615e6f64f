/* The parser of .npy headers, on damaged ones. Each lies in memory of its exact size, for the sanitizers. */
#include "io/conversion.h"
#include "io/npy.h"
#include "support/test.h"

#include <stdlib.h>

static const char *const seeds[] = {
    "{'descr': '<f8', 'fortran_order': False, 'shape': (5L, 7L), }",
    "{\"shape\": (), 'fortran_order': True, 'descr': [('a', '>i2', (2, 3)), ('', '|V4'), (('title', u'b\\xe9'), "
    "[('c', '|S5'), ('d', '<M8[s]', 2)], (2,)), ('e', '<c16'), ('f', '|b1')]}"};

static const char *const pieces[] = {
    "(",          ")",       "[",     "]",    ",", "'",     "\\", "\\u", "0", "99999999999999999999",
    "4294967296", "[('a', ", "'|V0'", "\xff", "-", "'<f8'", " ",  "{"};

static size_t damage(uint64_t *seed, char *text) {
    const char *start = seeds[draw(seed, 4) > 0];
    size_t n = strlen(start);
    memcpy(text, start, n + 1);
    for (size_t edits = draw(seed, 4); edits && n; edits--) {
        const size_t at = draw(seed, n), removed = draw(seed, 50) ? lad_min_size(draw(seed, 3), n - at) : n - at;
        const char *piece = draw(seed, 3) ? pieces[draw(seed, sizeof pieces / sizeof *pieces)] : "";
        memmove(text + at + strlen(piece), text + at + removed, n - at - removed + 1);
        for (size_t i = 0; piece[i]; i++) text[at + i] = piece[i];
        n = strlen(text);
    }
    return n;
}

/// What is accepted can be converted within its own size.
static void use(const lad_dtype *array, lad_arena *arena) {
    const lad_type *type = NULL;
    lad_dtype stored = *array, packed;
    lad_conversion conversion;
    lad_node *node;
    stored.ndim = 0;
    if (stored.size > 1 << 16 || lad_type_of_dtype(&stored, &type)) return;
    if (!lad_node_of(type, &node) && !lad_dtype_of(node, false, arena, &packed) &&
        !lad_plan_conversion(&stored, &packed, arena, &conversion)) {
        char *from = calloc(1, stored.size + !stored.size), *to = malloc(node->size + !node->size);
        CHECK(node->size <= stored.size && lad_convert(&conversion, 1, from, to, false, &(lad_phrase){""}) == 1);
        free(to);
        free(from);
    }
    lad_type_free(&type);
}

TEST(damaged_headers_are_parsed_or_refused) {
    size_t accepted = 0;
    const size_t trials = test_number("trials", 30000);
    for (uint64_t trial = 0, seed = 1; trial < trials; trial++) {
        char text[512];
        const size_t n = damage(&seed, text), prefix = trial % 2 ? LAD_NPY_PREFIX : LAD_NPY_PREFIX - 2;
        check_context("%.100s", text);
        char *header = calloc(1, prefix + n);
        header[6] = trial % 2 ? 3 : 1;
        memcpy(header + prefix, text, n);
        lad_arena arena;
        lad_stored stored = {0};
        lad_arena_init(&arena);
        const lad_err err = lad_parse_npy(header, prefix + n, &arena, &stored);
        CHECK(!err || err == LAD_ERR_FORMAT || err == LAD_ERR_LIMIT || err == LAD_ERR_OVERFLOW);
        if (!err) accepted++, use(&stored.array, &arena);
        lad_arena_free(&arena);
        free(header);
    }
    CHECK(accepted > trials / 5 && accepted < trials / 2);
}
