/* lad_shape. A value is one element, so there is a type for each number of axes. */
#include "view/buf.h"

#include <lading/grid.h>

static void describe_lengths(size_t n, lad_field *out) {
    *out = (lad_field){"lengths", .ndim = 1, .size = n * sizeof(ptrdiff_t), .shape = {n},
                       .type = lad_basics[lad_basic_with(LAD_SIGNED, sizeof(ptrdiff_t))].type};
}

#define EACH_LENGTH(F) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8)
#define FIELDS(n) \
    static void fields_##n(lad_field *out) { describe_lengths(n, out); }
#define TYPE(n)                                                  \
    {"lad_shape",  (n) * sizeof(ptrdiff_t), _Alignof(ptrdiff_t), \
     .nfields = 1, .fields = fields_##n,    .node = &nodes[(n)-1]},

EACH_LENGTH(FIELDS)
static lad_node *nodes[LAD_MAX_AXES];
static const lad_type types[LAD_MAX_AXES] = {EACH_LENGTH(TYPE)};

lad_buf lad_shape(size_t n, const ptrdiff_t *lengths) {
    if (n - 1 >= LAD_MAX_AXES) return lad_bad_buf(LAD_ERR_LIMIT, "a shape has 1 to %d axes, not %zu", LAD_MAX_AXES, n);
    return lad_value(lengths, &types[n - 1]);
}
