/* The basic types, from which all others are made. */
#ifndef LAD_TYPE_BASIC_H
#define LAD_TYPE_BASIC_H

#include <lading/type.h>

/// The numbers enter signatures, so they never change.
typedef enum {
    LAD_MIXED, ///< no basic type, or more than one
    LAD_CHAR,
    LAD_SCHAR,
    LAD_UCHAR,
    LAD_SHORT,
    LAD_USHORT,
    LAD_INT,
    LAD_UINT,
    LAD_LONG,
    LAD_ULONG,
    LAD_LLONG,
    LAD_ULLONG,
    LAD_INT128,
    LAD_UINT128,
    LAD_BOOL,
    LAD_BYTE,
    LAD_FLOAT,
    LAD_DOUBLE,
    LAD_LDOUBLE,
    LAD_CFLOAT,
    LAD_CDOUBLE,
    LAD_CLDOUBLE,
    LAD_MPI_LONG,
    LAD_MPI_ULONG,
    LAD_MPI_WCHAR,
    LAD_FLOAT16,
    LAD_BASIC_COUNT
} lad_basic;

typedef enum { LAD_SIGNED, LAD_UNSIGNED, LAD_LOGICAL, LAD_OCTET, LAD_REAL, LAD_COMPLEX } lad_family;

typedef struct {
    const lad_type *type;
    lad_family family;
    size_t size, portable_size;
    char letter; ///< in drawings
} lad_basic_facts;

extern const lad_basic_facts lad_basics[LAD_BASIC_COUNT];

static inline bool lad_is_integer(lad_basic basic) {
    return basic != LAD_MIXED && (lad_basics[basic].family == LAD_SIGNED || lad_basics[basic].family == LAD_UNSIGNED);
}

/// Whether memory of this type may hold packed data.
static inline bool lad_is_character(lad_basic basic) {
    return basic == LAD_BYTE || basic == LAD_CHAR || basic == LAD_SCHAR || basic == LAD_UCHAR;
}

/// Whether it is the same as another type, except when packed portably.
static inline bool lad_is_alias(lad_basic basic) { return basic >= LAD_MPI_LONG && basic <= LAD_MPI_WCHAR; }

/// The first basic type of this family and size, or LAD_MIXED.
lad_basic lad_basic_with(lad_family family, size_t size);

/// Reads an integer, aligned or not. Returns false if the value is outside ptrdiff_t.
bool lad_load_integer(const void *at, lad_basic basic, ptrdiff_t *value);

/// Writes one that is not negative. Returns false if it does not fit.
bool lad_store_integer(void *at, lad_basic basic, int64_t value);

#endif
