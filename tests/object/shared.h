/* What the cases of objects share: two small types, and round trips. */
#ifndef TESTS_OBJECT_SHARED_H
#define TESTS_OBJECT_SHARED_H

#include "formats.h"
#include "random.h"

typedef struct node {
    int32_t value;
    struct node *next;
} node;
LAD_STRUCT(node, value, LAD_REF(next));

/* Its fields are named like things at file scope, which the length expression must not warn about. */
typedef struct {
    int draw, y1, point;
    float *noise;
} clash;
LAD_STRUCT(clash, draw, y1, point, LAD_COUNTED(noise, draw + y1));

static lad_vec(char) bytes; ///< the last encoding

AFTER_EACH(free_the_bytes) { lad_vec_free(&bytes); }

static inline bool round_trip(lad_buf from, lad_buf to) {
    return CHECK_OK(lad_encode(from, &bytes)) && CHECK_OK(lad_decode(&bytes, to));
}

/// A list of n nodes that count from 0, for the caller to free.
static inline node *make_list(size_t n) {
    node *list = calloc(n, sizeof *list);
    for (size_t i = 0; i < n; i++) list[i] = (node){(int32_t)i, i + 1 < n ? &list[i + 1] : NULL};
    return list;
}

static inline void check_list(size_t n, lad_object_format format) {
    node *list = make_list(n), head = {0};
    round_trip(lad_object(&*list, .format = format), lad_object(&head));
    size_t length = 0;
    for (const node *at = &head; at && at->value == (int32_t)length; at = at->next) length++;
    CHECK(length == n);
    CHECK_OK(lad_drop(&head));
    free(list);
}

#endif
