/* What the tests without MPI share: checks of a buffer's contents, and two structs. */
#ifndef TESTS_CORE_EXPECT_H
#define TESTS_CORE_EXPECT_H

#include "support/test.h"

#include <lading/core.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

typedef struct {
    double pos[3], vel[3];
    int64_t id;
    char kind;
} particle;
LAD_STRUCT(particle, pos, vel, id, kind);

/// Has two bytes of padding after `tag`.
typedef struct {
    short tag;
    int x, y;
} cell;
LAD_STRUCT(cell, tag, x, y);

static inline bool same_bytes(const void *a, const void *b, size_t size) { return !size || memcmp(a, b, size) == 0; }

static inline bool packs_to(lad_buf b, bool portable, const void *expected, size_t size) {
    unsigned char bytes[512];
    size_t used = 0;
    return CHECK_OK(lad_pack(b, bytes, .portable = portable, .used = &used)) && used == size &&
           lad_packed_size(b, .portable = portable) == size && same_bytes(bytes, expected, size);
}

/// The buffer packs into exactly these values: CHECK_HOLDS(int, lad_span(a, 2), 0, 1).
#define CHECK_HOLDS(T, b, ...) \
    CHECK(packs_to(lad_buf_of(b), false, (const T[]){__VA_ARGS__}, sizeof((const T[]){__VA_ARGS__})))

static inline lad_type_details type_details(const lad_type *type) {
    lad_type_details details = {0};
    CHECK_OK(lad_type_info(type, &details));
    return details;
}

static inline lad_buf_details buf_details(lad_buf b) {
    lad_buf_details details = {0};
    CHECK_OK(lad_buf_info(b, &details));
    return details;
}

static inline bool formats_as(const lad_type *type, lad_format_style style, const char *expected) {
    char text[256] = "";
    return CHECK_OK(lad_type_format(type, style, text, sizeof text)) &&
           check_that(strcmp(text, expected) == 0, __FILE__, __LINE__, expected, text);
}

/// Fills `size` bytes with the ints 0, 1, 2 and so on.
static inline void count_up(void *ints, size_t size) {
    for (int i = 0; (size_t)i < size / sizeof i; i++) memcpy((char *)ints + (size_t)i * sizeof i, &i, sizeof i);
}

#endif
