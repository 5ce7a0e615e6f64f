/* A type with every kind of field, and a comparison that owes nothing to the library.
 * The golden files were written from these types, so they must not change. */
#ifndef ATLAS_H
#define ATLAS_H

#include <lading/core.h>

#include <stdlib.h>
#include <string.h>

typedef struct {
    double x;
    int16_t tag;
} point;
LAD_STRUCT(point, x, tag);

typedef struct {
    unsigned char bits[3];
} seal;
LAD_OPAQUE(seal);

typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): the gaps are under test
    bool open;
    char letter;
    int8_t i8;
    uint16_t u16;
    int32_t i32;
    int64_t i64;
    uint64_t u64;
    float f;
    double _Complex z;
    long double g;
    char code[4];
    int32_t grid[2][3];
    seal seal;
    unsigned char raw[2];
} survey;
LAD_STRUCT(survey, open, letter, i8, u16, i32, i64, u64, f, z, g, code, grid, seal, LAD_RAW(raw));

typedef struct atlas atlas;
typedef struct road road;
LAD_DECLARE(atlas);
LAD_DECLARE(road);

typedef struct city {
    char *name;
    lad_vec(road) roads;
    struct city *twin;
} city;
LAD_STRUCT(city, LAD_TEXT(name), roads, LAD_REF(twin));

struct road {
    city *to;
    atlas *in;
    float km;
};
LAD_STRUCT(road, LAD_REF(to), LAD_REF(in), km);

typedef lad_vec(int32_t) row;
LAD_VECTOR(row);

typedef city *stop;
LAD_POINTER(stop);

struct atlas {
    city *capital; // before `cities`, so that it can refer to something not yet written
    survey survey;
    uint8_t nx, ny, nlabels;
    double *heights;
    char **labels;
    char *mottos[2];
    double *scales[2];
    lad_vec(char) notes;
    lad_vec(char *) names;
    lad_vec(point) points;
    lad_vec(city) cities;
    lad_vec(row) rows;
    lad_vec(stop) tour;
    void *cache;
};
LAD_STRUCT(atlas, LAD_REF(capital), survey, nx, ny, nlabels, LAD_COUNTED(heights, nx *ny), LAD_COUNTED(labels, nlabels),
           LAD_TEXT(mottos), LAD_REF(scales), notes, names, points, cities, rows, tour, LAD_SKIP(cache));

/// Two atlases, and the cities that were found to correspond.
typedef struct {
    const atlas *a, *b;
    lad_vec(stop) left, right;
} pairing;

static inline bool same_bytes(const void *a, const void *b, size_t size) { return !size || memcmp(a, b, size) == 0; }
static inline bool same_text(const char *a, const char *b) { return a && b ? strcmp(a, b) == 0 : a == b; }

#define SAME_BITS(a, b, field) same_bytes(&(a)->field, &(b)->field, sizeof(a)->field)

static inline bool same_survey(const survey *a, const survey *b) {
    return a->open == b->open && a->letter == b->letter && a->i8 == b->i8 && a->u16 == b->u16 && a->i32 == b->i32 &&
           a->i64 == b->i64 && a->u64 == b->u64 && SAME_BITS(a, b, f) && SAME_BITS(a, b, z) &&
           (a->g == b->g || (a->g != a->g && b->g != b->g)) && SAME_BITS(a, b, code) && SAME_BITS(a, b, grid) &&
           SAME_BITS(a, b, seal) && SAME_BITS(a, b, raw);
}

/// Also requires that the two are shared in the same way.
static inline bool same_city(pairing *p, city *a, city *b) {
    if (!a || !b) return a == b;
    for (size_t i = 0; i < p->left.len; i++)
        if (p->left.data[i] == a || p->right.data[i] == b) return p->left.data[i] == a && p->right.data[i] == b;
    if (lad_push(&p->left, a) || lad_push(&p->right, b)) return false;
    bool same = same_text(a->name, b->name) && a->roads.len == b->roads.len && same_city(p, a->twin, b->twin);
    for (size_t i = 0; same && i < a->roads.len; i++) {
        const road *x = &a->roads.data[i], *y = &b->roads.data[i];
        same =
            SAME_BITS(x, y, km) && (x->in == p->a) == (y->in == p->b) && !x->in == !y->in && same_city(p, x->to, y->to);
    }
    return same;
}

static inline bool same_atlas(const atlas *a, const atlas *b) {
    bool same = same_survey(&a->survey, &b->survey) && a->nx == b->nx && a->ny == b->ny && a->nlabels == b->nlabels &&
                !a->heights == !b->heights && !a->labels == !b->labels && a->notes.len == b->notes.len &&
                a->names.len == b->names.len && a->points.len == b->points.len && a->cities.len == b->cities.len &&
                a->rows.len == b->rows.len && a->tour.len == b->tour.len &&
                (a->scales[0] == a->scales[1]) == (b->scales[0] == b->scales[1]) &&
                same_bytes(a->notes.data, b->notes.data, a->notes.len) &&
                (!a->heights || same_bytes(a->heights, b->heights, sizeof(double) * a->nx * a->ny));
    for (size_t i = 0; same && i < 2; i++)
        same = same_text(a->mottos[i], b->mottos[i]) && !a->scales[i] == !b->scales[i] &&
               (!a->scales[i] || SAME_BITS(a, b, scales[i][0]));
    for (size_t i = 0; same && a->labels && i < a->nlabels; i++) same = same_text(a->labels[i], b->labels[i]);
    for (size_t i = 0; same && i < a->names.len; i++) same = same_text(a->names.data[i], b->names.data[i]);
    for (size_t i = 0; same && i < a->points.len; i++)
        same = SAME_BITS(a, b, points.data[i].x) && SAME_BITS(a, b, points.data[i].tag);
    for (size_t i = 0; same && i < a->rows.len; i++) {
        const row *x = &a->rows.data[i], *y = &b->rows.data[i];
        same = x->len == y->len && same_bytes(x->data, y->data, x->len * sizeof *x->data);
    }
    pairing p = {.a = a, .b = b};
    for (size_t i = 0; same && i < a->cities.len; i++) same = same_city(&p, &a->cities.data[i], &b->cities.data[i]);
    for (size_t i = 0; same && i < a->tour.len; i++) same = same_city(&p, a->tour.data[i], b->tour.data[i]);
    same = same && same_city(&p, a->capital, b->capital);
    lad_vec_free(&p.left);
    lad_vec_free(&p.right);
    return same;
}

#endif
