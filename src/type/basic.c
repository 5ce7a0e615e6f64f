#include "type/basic.h"

#include "type/node.h"

#include <limits.h>
#include <string.h>
#include <wchar.h>

#define CHAR_FAMILY (CHAR_MIN < 0 ? LAD_SIGNED : LAD_UNSIGNED)
#define WCHAR_FAMILY (WCHAR_MIN < 0 ? LAD_SIGNED : LAD_UNSIGNED)
#define WCHAR_ALIASED (WCHAR_MIN < 0 ? LAD_INT : LAD_UINT)

typedef struct {
    _Alignas(16) char bytes[16];
} wide_integer;

/* F(number, symbol, name, C type, family, size in external32, letter, aliased) */
// clang-format off
#define BASICS(F)                                                                                             \
    F(LAD_CHAR,      char,      "char",               char,               CHAR_FAMILY,  1,  'c', LAD_CHAR)    \
    F(LAD_SCHAR,     schar,     "signed char",        signed char,        LAD_SIGNED,   1,  'c', LAD_SCHAR)   \
    F(LAD_UCHAR,     uchar,     "unsigned char",      unsigned char,      LAD_UNSIGNED, 1,  'C', LAD_UCHAR)   \
    F(LAD_SHORT,     short,     "short",              short,              LAD_SIGNED,   2,  's', LAD_SHORT)   \
    F(LAD_USHORT,    ushort,    "unsigned short",     unsigned short,     LAD_UNSIGNED, 2,  'S', LAD_USHORT)  \
    F(LAD_INT,       int,       "int",                int,                LAD_SIGNED,   4,  'i', LAD_INT)     \
    F(LAD_UINT,      uint,      "unsigned",           unsigned,           LAD_UNSIGNED, 4,  'I', LAD_UINT)    \
    F(LAD_LONG,      long,      "long",               long,               LAD_SIGNED,   sizeof(long), 'l', LAD_LONG) \
    F(LAD_ULONG,     ulong,     "unsigned long",      unsigned long,      LAD_UNSIGNED, sizeof(long), 'L', LAD_ULONG) \
    F(LAD_LLONG,     llong,     "long long",          long long,          LAD_SIGNED,   8,  'l', LAD_LLONG)   \
    F(LAD_ULLONG,    ullong,    "unsigned long long", unsigned long long, LAD_UNSIGNED, 8,  'L', LAD_ULLONG)  \
    F(LAD_INT128,    int128,    "__int128",           wide_integer,       LAD_SIGNED,   16, 'q', LAD_INT128)  \
    F(LAD_UINT128,   uint128,   "unsigned __int128",  wide_integer,       LAD_UNSIGNED, 16, 'Q', LAD_UINT128) \
    F(LAD_BOOL,      boolean,   "bool",               bool,               LAD_LOGICAL,  1,  '?', LAD_BOOL)    \
    F(LAD_BYTE,      byte,      "lad_byte",           lad_byte,           LAD_OCTET,    1,  'b', LAD_BYTE)    \
    F(LAD_FLOAT,     float,     "float",              float,              LAD_REAL,     4,  'f', LAD_FLOAT)   \
    F(LAD_DOUBLE,    double,    "double",             double,             LAD_REAL,     8,  'd', LAD_DOUBLE)  \
    F(LAD_LDOUBLE,   ldouble,   "long double",        long double,        LAD_REAL,     16, 'g', LAD_LDOUBLE) \
    F(LAD_CFLOAT,    cfloat,    "float complex",      float _Complex,     LAD_COMPLEX,  8,  'F', LAD_CFLOAT)  \
    F(LAD_CDOUBLE,   cdouble,   "double complex",     double _Complex,    LAD_COMPLEX,  16, 'D', LAD_CDOUBLE) \
    F(LAD_CLDOUBLE,  cldouble,  "long double complex", long double _Complex, LAD_COMPLEX, 32, 'G', LAD_CLDOUBLE) \
    F(LAD_MPI_LONG,  mpi_long,  "MPI_LONG",           long,               LAD_SIGNED,   4,  'l', LAD_LONG)    \
    F(LAD_MPI_ULONG, mpi_ulong, "MPI_UNSIGNED_LONG",  unsigned long,      LAD_UNSIGNED, 4,  'L', LAD_ULONG)   \
    F(LAD_MPI_WCHAR, mpi_wchar, "MPI_WCHAR",          wchar_t,            WCHAR_FAMILY, 2,  'w', WCHAR_ALIASED) \
    F(LAD_FLOAT16,   float16,   "_Float16",           uint16_t,           LAD_REAL,     2,  'e', LAD_FLOAT16)

#define TYPE(number, symbol, text, T, family, portable, letter, aliased)                                         \
    const lad_type lad_builtin_##symbol = {.name = (text), .size = sizeof(T), .align = _Alignof(T), .basic = (number)};
BASICS(TYPE)

#define FACTS(number, symbol, text, T, family, portable, letter, aliased)                                        \
    [number] = {&lad_builtin_##symbol, family, sizeof(T), portable, letter},
const lad_basic_facts lad_basics[LAD_BASIC_COUNT] = {BASICS(FACTS)};

#define NODE(number, symbol, text, T, family, portable, letter, aliased)                                         \
    [number] = {.type = &lad_builtin_##symbol, .name = (text), .leaf = (number), .basic = (aliased),             \
                .size = sizeof(T), .portable_size = (portable), .elements = 1, .align = _Alignof(T),          \
                .bounds = {0, sizeof(T)}, .span = {0, sizeof(T)}, .dense = true, .basics = 1U << (aliased),       \
                .digest = LAD_LEAF_DIGEST(aliased, (number) != (aliased))},
lad_node lad_leaves[LAD_BASIC_COUNT] = {BASICS(NODE)};
// clang-format on

lad_basic lad_basic_with(lad_family family, size_t size) {
    for (lad_basic basic = LAD_SCHAR; basic < LAD_BASIC_COUNT; basic++)
        if (!lad_is_alias(basic) && lad_basics[basic].family == family && lad_basics[basic].size == size) return basic;
    return LAD_MIXED;
}

#define LOAD(T)                                           \
    do {                                                  \
        T number;                                         \
        memcpy(&number, at, sizeof number);               \
        return !__builtin_add_overflow(number, 0, value); \
    } while (0)

bool lad_load_integer(const void *at, lad_basic basic, ptrdiff_t *value) {
    const ptrdiff_t size = (ptrdiff_t)lad_basics[basic].size;
    switch (lad_basics[basic].family == LAD_SIGNED ? -size : size) {
    case -1: LOAD(int8_t);
    case 1: LOAD(uint8_t);
    case -2: LOAD(int16_t);
    case 2: LOAD(uint16_t);
    case -4: LOAD(int32_t);
    case 4: LOAD(uint32_t);
    case -8: LOAD(int64_t);
    case 8: LOAD(uint64_t);
#ifdef __SIZEOF_INT128__
    case -16: LOAD(__int128_t);
    case 16: LOAD(__uint128_t);
#endif
    default: *value = 0; return false;
    }
}

bool lad_store_integer(void *at, lad_basic basic, int64_t value) {
    const size_t size = lad_basics[basic].size;
    if (size < sizeof value && value >> (8 * size - (lad_basics[basic].family == LAD_SIGNED))) return false;
    switch (size) {
    case 1: *(uint8_t *)at = (uint8_t)value; break;
    case 2: memcpy(at, &(uint16_t){(uint16_t)value}, 2); break;
    case 4: memcpy(at, &(uint32_t){(uint32_t)value}, 4); break;
#ifdef __SIZEOF_INT128__
    case 16: memcpy(at, &(__int128_t){value}, 16); break;
#endif
    default: memcpy(at, &value, sizeof value); break;
    }
    return true;
}
