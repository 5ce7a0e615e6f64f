/* From one dtype to another: fields go by name, and numbers by value. */
#ifndef LAD_IO_CONVERSION_H
#define LAD_IO_CONVERSION_H

#include "io/dtype.h"
#include "type/number.h"

typedef struct lad_conversion {
    lad_dtype from, to;
    bool is_copy;                  ///< the bytes stay as they are
    bool may_fail;                 ///< for some values
    struct lad_conversion *fields; ///< one for each of `to`
} lad_conversion;

/// Refuses a field that is missing, or that holds another kind of thing. Fields that `to` lacks are passed over.
lad_err lad_plan_conversion(const lad_dtype *from, const lad_dtype *to, lad_arena *arena, lad_conversion *c);

/// Returns how many of the n elements it has converted. If not all, *fault says what is wrong with the next.
size_t lad_convert(const lad_conversion *c, size_t n, const char *from, char *to, bool may_round, lad_phrase *fault);

#endif
