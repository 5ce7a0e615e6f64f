/* Digests of type maps, which compose without flattening.
 *
 * For basic types c_i at offsets d_i, i from 0 to n - 1, a digest holds these polynomials, modulo the
 * prime 2^61 - 1 and at two fixed points x:
 *
 *     types = sum c_i x^i      places = sum d_i x^i      ones = sum x^i      power = x^n
 *
 * Appending B to A adds B's sums times A's power; moving by d adds d * ones to places; repeating
 * doubles. `types` is the signature, and with `places` it identifies the whole map. */
#ifndef LAD_TYPE_DIGEST_H
#define LAD_TYPE_DIGEST_H

#include <lading/type.h>

typedef struct {
    struct lad_digest_lane {
        uint64_t types, places, ones, power;
    } lane[2];
} lad_digest;

/* The points are primitive roots, so no two positions share a power. */
#define LAD_DIGEST_X0 UINT64_C(0x1E3779B97F4A7C1A)
#define LAD_DIGEST_X1 UINT64_C(0x0A09E667F3BCC90B)

// clang-format off
#define LAD_EMPTY_DIGEST {{{0, 0, 0, 1}, {0, 0, 0, 1}}}

/// An alias has the signature of the type it resembles, and a place that sets it apart.
#define LAD_LEAF_DIGEST(basic, is_alias) \
    {{{basic, (is_alias) * LAD_DIGEST_X1, 1, LAD_DIGEST_X0}, {basic, (is_alias) * LAD_DIGEST_X0, 1, LAD_DIGEST_X1}}}
// clang-format on

/// Appends `count` copies of `item`, the first at `offset` and each `stride` after the last.
void lad_digest_append(lad_digest *digest, const lad_digest *item, ptrdiff_t offset, size_t count, ptrdiff_t stride);

static inline lad_signature lad_digest_signature(const lad_digest *digest) {
    return (lad_signature){{digest->lane[0].types, digest->lane[1].types}};
}

static inline bool lad_same_signature(lad_signature a, lad_signature b) {
    return a.word[0] == b.word[0] && a.word[1] == b.word[1];
}

/// A sequence of basic types, repeated without end: int, and a struct of two ints, have the same.
typedef struct {
    uint64_t types[2], power[2];
} lad_pattern_digest;

static inline lad_pattern_digest lad_digest_pattern(const lad_digest *d) {
    return (lad_pattern_digest){{d->lane[0].types, d->lane[1].types}, {d->lane[0].power, d->lane[1].power}};
}

bool lad_same_pattern(const lad_pattern_digest *a, const lad_pattern_digest *b);

static inline bool lad_same_map(const lad_digest *a, const lad_digest *b) {
    return lad_same_signature(lad_digest_signature(a), lad_digest_signature(b)) &&
           a->lane[0].places == b->lane[0].places && a->lane[1].places == b->lane[1].places;
}

#endif
