/* An element as a file stores it: a number, a string, or a record of named fields. */
#ifndef LAD_IO_DTYPE_H
#define LAD_IO_DTYPE_H

#include "type/node.h"

enum { LAD_MAX_RECORD_DEPTH = 32 };

/// An element or one of its fields. An arena holds all of it.
typedef struct lad_dtype {
    const char *name; ///< of a field
    bool unnamed;     ///< the name was made up from the field's position
    size_t offset;    ///< in its record
    int ndim;         ///< of the array that the field is
    size_t shape[LAD_MAX_AXES];
    size_t size;         ///< of one item of that array
    lad_basic basic;     ///< LAD_MIXED for a record; LAD_CHAR or LAD_BYTE for a string of `size` bytes
    bool swapped;        ///< its bytes are in the other order than this machine's
    const char *foreign; ///< what it is, if C has nothing like it; or NULL
    size_t nfields;      ///< a complex number has them too, if the file names its parts
    struct lad_dtype *fields;
} lad_dtype;

static inline bool lad_is_string(const lad_dtype *t) { return t->basic == LAD_CHAR || t->basic == LAD_BYTE; }
static inline bool lad_is_record(const lad_dtype *t) { return !t->basic && !t->foreign; }

/// The items in its array. That does not overflow once lad_measure_field has passed.
size_t lad_count_items(const lad_dtype *t);

/// Gives the bytes of the whole array, and refuses a size that overflows.
lad_err lad_measure_field(const lad_dtype *t, size_t *size);

lad_err lad_add_axis(lad_dtype *t, size_t length);

/// The packed form of a node. A `record` has a field for each piece, even if all are alike.
lad_err lad_dtype_of(const lad_node *node, bool record, lad_arena *arena, lad_dtype *out);

/// Equal for dtypes that are.
uint64_t lad_hash_dtype(const lad_dtype *t);

/// "double", "a record"
const char *lad_dtype_name(const lad_dtype *t);

/// A C type with the same fields, which the caller frees. Foreign fields are left out.
lad_err lad_type_of_dtype(const lad_dtype *t, const lad_type **out);

#endif
