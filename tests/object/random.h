/* Seeded atlases, all on malloc memory. */
#ifndef RANDOM_H
#define RANDOM_H

#include "atlas.h"
#include "support/test.h"

static inline void *noise(uint64_t *seed, void *at, size_t length) {
    for (size_t i = 0; i < length; i++) ((unsigned char *)at)[i] = (unsigned char)draw(seed, 256);
    return at;
}

static inline void *fresh_noise(uint64_t *seed, size_t length) { return noise(seed, malloc(length + 1), length); }

static inline char *random_text(uint64_t *seed) {
    static const char *const texts[] = {"", "Oslo", "Malm\xC3\xB6 \xF0\x9F\x9A\xA2", "\"a\"\\/\n\x01", "Latin \xE9"};
    return draw(seed, 6) ? strdup(texts[draw(seed, 5)]) : NULL;
}

static inline void fill_city(uint64_t *seed, atlas *a, city *c);

/// Nothing, a city in the vector, one that is already on the tour, or a new one on the heap.
static inline city *random_city(uint64_t *seed, atlas *a) {
    const size_t kind = draw(seed, 4);
    if (kind == 0 && a->cities.len) return &a->cities.data[draw(seed, a->cities.len)];
    if (kind == 1 && a->tour.len) return a->tour.data[draw(seed, a->tour.len)];
    if (kind != 2 || a->tour.len > 8) return NULL;
    city *c = calloc(1, sizeof *c);
    if (draw(seed, 3)) lad_push(&a->tour, c);
    fill_city(seed, a, c);
    return c;
}

static inline void fill_city(uint64_t *seed, atlas *a, city *c) {
    c->name = random_text(seed);
    c->twin = random_city(seed, a);
    for (size_t n = draw(seed, 3); n--;) {
        road r = {.to = random_city(seed, a)};
        r.in = draw(seed, 3) ? NULL : a;
        noise(seed, &r.km, sizeof r.km);
        lad_push(&c->roads, r);
    }
}

static inline void random_atlas(uint64_t seed, atlas *a) {
    *a = (atlas){0};
    noise(&seed, &a->survey, sizeof a->survey);
    a->survey.open = draw(&seed, 2);
    a->survey.g = (long double)draw(&seed, 1000) / 7;
    a->nx = (uint8_t)draw(&seed, 4);
    a->ny = (uint8_t)draw(&seed, 4);
    a->nlabels = (uint8_t)draw(&seed, 3);
    if (draw(&seed, 4)) a->heights = fresh_noise(&seed, sizeof(double) * a->nx * a->ny);
    if (draw(&seed, 4)) a->labels = calloc(3, sizeof(char *));
    for (size_t i = 0; a->labels && i < a->nlabels; i++) a->labels[i] = random_text(&seed);
    for (size_t i = 0; i < 2; i++) {
        a->mottos[i] = random_text(&seed);
        a->scales[i] = draw(&seed, 2) ? fresh_noise(&seed, sizeof(double)) : a->scales[0];
    }
    for (size_t n = draw(&seed, 4); n--;) lad_push(&a->notes, (char)draw(&seed, 160));
    lad_resize(&a->names, draw(&seed, 4));
    for (size_t i = 0; i < a->names.len; i++) a->names.data[i] = random_text(&seed);
    lad_resize(&a->points, draw(&seed, 4));
    noise(&seed, a->points.data, a->points.len * sizeof(point));
    lad_resize(&a->rows, draw(&seed, 4));
    for (size_t i = 0; i < a->rows.len; i++)
        for (size_t n = draw(&seed, 3); n--;) lad_push(&a->rows.data[i], (int32_t)draw(&seed, 2000) - 1000);
    lad_resize(&a->cities, draw(&seed, 4));
    for (size_t i = 0; i < a->cities.len; i++) fill_city(&seed, a, &a->cities.data[i]);
    for (size_t n = draw(&seed, 3); n--;) lad_push(&a->tour, random_city(&seed, a));
    a->capital = random_city(&seed, a);
}

#endif
