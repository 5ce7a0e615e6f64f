/* The kernels' ways that only long runs and data beyond the cache take, which the random views are too small for. */
#include "expect.h"

#include <stdlib.h>

enum { MEMORY = 3 << 20, GAP = 0xEE };

static unsigned char source[MEMORY], packed[MEMORY], target[MEMORY], expected[MEMORY];

/// `rows` x `cols` bodies. Each has a run of `first` bytes and, after a gap of one, a run of `second`.
typedef struct {
    size_t rows, cols;
    ptrdiff_t row_stride, stride;
    size_t first, second;
} shape;

static lad_buf view_of(const shape *s, unsigned char *start, const lad_type *body) {
    const size_t lengths[2] = {s->rows, s->cols};
    const ptrdiff_t strides[2] = {s->row_stride, s->stride};
    return (lad_strided)(lad_raw(start, 1, body), 2, lad_span(lengths, 1), lad_span(strides, 1));
}

/// Returns the packed size, or 0 if a byte is wrong.
static size_t follow(const shape *s, size_t start) {
    size_t done = 0;
    for (size_t body = 0; body < s->rows * s->cols; body++) {
        const ptrdiff_t at =
            (ptrdiff_t)start + (ptrdiff_t)(body / s->cols) * s->row_stride + (ptrdiff_t)(body % s->cols) * s->stride;
        for (size_t byte = 0; byte < s->first + s->second; byte++) {
            const size_t place = (size_t)at + byte + (byte >= s->first);
            if (packed[done++] != source[place]) return 0;
            expected[place] = source[place];
        }
    }
    return done;
}

static void check_shape(shape s) {
    check_context("%zu x %zu bodies of %zu + %zu, %td apart", s.rows, s.cols, s.first, s.second, s.stride);
    const size_t reach = (s.rows - 1) * (size_t)s.row_stride + (s.cols - 1) * (size_t)labs(s.stride),
                 span = reach + s.first + s.second + 64;
    const size_t start = 3 + (s.stride < 0 ? reach : 0), size = s.rows * s.cols * (s.first + s.second);
    const lad_type *body = NULL;
    CHECK_OK(lad_type_hindexed(2, ((size_t[]){s.first, s.second}), ((ptrdiff_t[]){0, (ptrdiff_t)s.first + 1}),
                               lad_type_of(unsigned char), &body));
    memset(packed, GAP, size + 1);
    memset(target, GAP, span);
    memset(expected, GAP, span);
    CHECK_OK(lad_pack(view_of(&s, source + start, body), packed));
    CHECK(follow(&s, start) == size && packed[size] == GAP);
    CHECK_OK(lad_unpack(packed, view_of(&s, target + start, body)));
    CHECK(memcmp(target, expected, span) == 0);
    lad_type_free(&body);
}

BEFORE_EACH(fill_the_source) {
    for (uint32_t i = 0; i < MEMORY; i++) source[i] = (unsigned char)(i * 2654435761U >> 24);
}

TEST(rows_that_go_in_quarters) {
    static const size_t widths[] = {1, 4, 8, 12, 24, 29, 40, 64};
    for (size_t i = 0; i < LENGTH(widths); i++) { // with every remainder
        check_shape((shape){1, 14000 + i, 0, i % 3 ? 80 : -80, widths[i], 0});
        check_shape((shape){2, 14000 + i, 1200000, 80, widths[i], 0});
        check_shape((shape){1, 14000 + i, 0, 80, widths[i], 8});
    }
}

TEST(long_runs) {
    for (size_t run = 60; run < 2200; run += run < 400 ? 1 : 37)
        check_shape((shape){1, 5, 0, (ptrdiff_t)run + 7, run, 0});
}

TEST(transposes_of_several_tiles_each_way) {
    for (size_t width = 1; width <= 16; width *= 2)
        check_shape((shape){300, 150, (ptrdiff_t)width, 301 * (ptrdiff_t)width, width, 0});
}
