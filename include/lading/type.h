/* Types: built-in, described at compile time, or built at run time. See docs/types.md. */
#ifndef LADING_TYPE_H
#define LADING_TYPE_H

#include "detail/builtins.h"
#include "error.h"

LAD_BEGIN_

enum {
    LAD_MAX_AXES = 8,    ///< of a buffer or of an array field
    LAD_MAX_DEPTH = 100, ///< of types inside types, and of joins inside joins
};

/// An uninterpreted byte (MPI_BYTE). It is a struct so that it differs from unsigned char.
typedef struct __attribute__((may_alias)) lad_byte {
    unsigned char value;
} lad_byte;

typedef struct lad_type lad_type;

typedef enum {
    LAD_FIELD_PLAIN,
    LAD_FIELD_SKIP,
    LAD_FIELD_RAW,
    LAD_FIELD_VEC,
    LAD_FIELD_TEXT,
    LAD_FIELD_COUNTED,
    LAD_FIELD_REF
} lad_field_kind;

/// One entry of a LAD_STRUCT.
typedef struct lad_field {
    const char *name;
    lad_field_kind kind;
    int ndim; ///< array levels; 0 for a scalar
    size_t offset, size;
    size_t shape[LAD_MAX_AXES];
    const lad_type *type; ///< of the elements, or of what they point to; NULL for a skipped or raw field
    uintptr_t spare_[4];
} lad_field;

/// Handle types through pointers and the functions below. The members are here for LAD_STRUCT to fill in.
struct lad_type {
    const char *name;
    size_t size, align;
    int basic; ///< nonzero for a built-in type
    int nfields;
    void (*fields)(lad_field *out); ///< writes nfields entries; NULL for an opaque type
    struct lad_node **node;         ///< where the library keeps what it derives from the description
    ptrdiff_t (*length)(const void *self, size_t offset); ///< of the LAD_COUNTED field at this offset
    uintptr_t spare_[6];
};

/* lad_builtin_int, lad_builtin_double and so on: what lad_type_of gives, for callers without the macros.
 * MPI lacks the 128-bit integers and _Float16, so they travel as bytes. */
#define LAD_DECLARE_BUILTIN_(name, T) extern const lad_type lad_builtin_##name;
LAD_BUILTINS_(LAD_DECLARE_BUILTIN_)
extern const lad_type lad_builtin_float16;

/// MPI_LONG, MPI_UNSIGNED_LONG and MPI_WCHAR. In memory and in messages they are long, unsigned long and wchar_t;
/// packed portably they take 4, 4 and 2 bytes, where a deduced 64-bit long takes 8 as MPI_INT64_T does.
extern const lad_type lad_builtin_mpi_long, lad_builtin_mpi_ulong, lad_builtin_mpi_wchar;

/// The elements of a lad_vec(char *).
extern const lad_type lad_builtin_string;

/* Constructors. Each is local, takes the arguments of its MPI namesake, and gives a type that the caller frees
 * with lad_type_free. Strides and displacements count extents of `old`, or bytes where the name has an h.
 *
 * Counts may be 0, and strides, bounds and extents negative. The arrays are not needed after the call, and a failure
 * leaves *out alone. Regular layouts stay symbolic, so a vector of 10^9 blocks is as cheap as one of ten. Unless it is
 * resized, an extent is rounded up to the strictest alignment, alike on every MPI. A subarray has 1 to 32 axes. */

typedef enum { LAD_ROW_MAJOR, LAD_COLUMN_MAJOR } lad_order;

lad_err lad_type_contiguous(ptrdiff_t count, const lad_type *old, const lad_type **out);
lad_err lad_type_vector(ptrdiff_t count, ptrdiff_t length, ptrdiff_t stride, const lad_type *old, const lad_type **out);
lad_err lad_type_hvector(ptrdiff_t count, ptrdiff_t length, ptrdiff_t stride, const lad_type *old,
                         const lad_type **out);
lad_err lad_type_indexed(ptrdiff_t count, const size_t *lengths, const ptrdiff_t *displs, const lad_type *old,
                         const lad_type **out);
lad_err lad_type_hindexed(ptrdiff_t count, const size_t *lengths, const ptrdiff_t *displs, const lad_type *old,
                          const lad_type **out);
lad_err lad_type_subarray(ptrdiff_t ndim, const size_t *sizes, const size_t *subsizes, const size_t *starts,
                          lad_order order, const lad_type *old, const lad_type **out);
/// Displacements are in bytes.
lad_err lad_type_struct(ptrdiff_t count, const size_t *lengths, const ptrdiff_t *displs, const lad_type *const *types,
                        const lad_type **out);
lad_err lad_type_resized(const lad_type *old, ptrdiff_t lb, ptrdiff_t extent, const lad_type **out);
/// The copy has `old`'s name and fields, and no attributes.
lad_err lad_type_dup(const lad_type *old, const lad_type **out);
lad_err lad_type_opaque(ptrdiff_t size, const lad_type **out);

/// Gives up the caller's hold on *type and clears it. Operations and other types keep theirs.
/// Does nothing more for NULL and for what lad_type_of gave.
void lad_type_free(const lad_type **type);

/// A 122-bit digest of a sequence of basic types.
typedef struct lad_signature {
    uint64_t word[2];
} lad_signature;

typedef struct lad_type_details {
    size_t size;          ///< bytes of data, without gaps
    size_t portable_size; ///< the same in external32
    size_t elements;      ///< basic elements
    ptrdiff_t lb, extent;
    ptrdiff_t true_lb, true_extent;
    lad_signature signature; ///< equal when MPI would match the types
    const lad_field *fields; ///< of a LAD_STRUCT; they live as long as the type
    size_t nfields;
    uintptr_t spare_[6];
} lad_type_details;

lad_err lad_type_info(const lad_type *type, lad_type_details *out);

/// Whether both have the same basic types at the same places, and the same bounds, however they were built.
bool lad_type_equal(const lad_type *a, const lad_type *b);

/// Whether both have the same signature, so that one can be sent and received as the other.
bool lad_type_matches(const lad_type *a, const lad_type *b);

/// The C name, the constructor's name or the name that was set. Valid until the type is renamed or freed.
const char *lad_type_name(const lad_type *type);

/// Copies `name`. Only for run-time types, and not while another thread uses the type.
lad_err lad_type_set_name(const lad_type *type, const char *name);

typedef enum {
    LAD_AS_TEXT,    ///< "particle {pos: 3 x double @0, id: long @24}"
    LAD_AS_DRAWING, ///< a character for each byte, as in "dddddddd....iiii": '.' is a gap, and '*' is covered twice
} lad_format_style;

/// Writes at most `size` bytes, the NUL included. Text that does not fit ends in "...", a drawing in ">".
lad_err lad_type_format(const lad_type *type, lad_format_style style, char *text, size_t size);

typedef enum {
    LAD_IN_MEMORY, ///< as the program holds it, with its gaps
    LAD_PACKED,    ///< without gaps, in the order of the fields: as it travels, and as lad_pack writes it
    LAD_PORTABLE,  ///< as lad_pack writes it with .portable
} lad_layout;

/// Local. Writes a Python literal for numpy.dtype(ast.literal_eval(text)), in at most `size` bytes with the NUL.
/// Fails, and leaves the text empty, if it does not fit (LAD_ERR_SIZE) or no dtype has this layout (LAD_ERR_TYPE or
/// LAD_ERR_LIMIT).
///
/// char[n] is the string Sn, and raw or opaque bytes are Vn. A run-time type is a subarray if it has no gaps, and
/// otherwise has the fields f0, f1 and so on. There is no dtype for pointers, 128-bit integers, a portable long double,
/// an item of 2 GiB or 64 levels of nesting; nor in memory for a stride, a lower bound or a part outside the extent.
lad_err lad_type_numpy(const lad_type *type, lad_layout layout, char *text, size_t size);

/// Attributes are keyed by the address of a lad_key, usually a static const one, which must outlive them.
/// All files share those of a described struct. Such a type is never freed.
typedef struct lad_key {
    void (*destroy)(void *value); ///< or NULL; runs when a value is replaced or deleted, or its type is gone
} lad_key;

lad_err lad_type_set_attr(const lad_type *type, const lad_key *key, void *value);
/// NULL if there is none.
void *lad_type_get_attr(const lad_type *type, const lad_key *key);
lad_err lad_type_delete_attr(const lad_type *type, const lad_key *key);

/// For LAD_STRUCT. At `sample` is a struct whose padding is zero, and whose fields are not. LADING_CHECK warns of a
/// field that the list lacks.
void lad_check_padding_(uintptr_t sample, size_t size, const lad_field *fields, size_t n, const char *name,
                        const char *site);

LAD_END_

#ifdef __cplusplus

/* Shared headers must parse. C++ gets the descriptions from a C file. */
#define LAD_DECLARE(T) static_assert(true, "")
#define LAD_STRUCT(...) static_assert(true, "")
#define LAD_OPAQUE(T) static_assert(true, "")

#else

#include "detail/calls.h"
#include "detail/structs.h"

/// At file scope: describes a struct by its fields, which travel in the order listed.
#define LAD_STRUCT(T, ...) LAD_STRUCT_(T, __VA_ARGS__)
/// In that list: a field that is neither sent nor overwritten; one that moves as bytes.
#define LAD_SKIP(f) (LAD_FIELD_SKIP, f, )
#define LAD_RAW(f) (LAD_FIELD_RAW, f, )

/// At file scope: a type that moves as bytes, such as a union or a struct with bit-fields.
#define LAD_OPAQUE(T) LAD_DECLARE_(T) LAD_DESCRIBE_(T, .nfields = 0)

/// At file scope: makes lad_vec(T) exist before T is complete. Spell T as its LAD_STRUCT will.
#define LAD_DECLARE(T) LAD_DECLARE_(T) struct lad_semicolon_

/// The const lad_type * of a type name, or of an expression's elements.
#define lad_type_of(...) LAD_FRESH_(LAD_TYPE_OF_, __VA_ARGS__)

#endif

#if LAD_MACROS_
#define lad_type_contiguous(n, ...) LAD_LOCATED_(lad_type_contiguous, LAD_INT_(n), __VA_ARGS__)
#define lad_type_vector(n, length, stride, ...) \
    LAD_LOCATED_(lad_type_vector, LAD_INT_(n), LAD_INT_(length), LAD_INT_(stride), __VA_ARGS__)
#define lad_type_hvector(n, length, stride, ...) \
    LAD_LOCATED_(lad_type_hvector, LAD_INT_(n), LAD_INT_(length), LAD_INT_(stride), __VA_ARGS__)
#define lad_type_indexed(n, ...) LAD_LOCATED_(lad_type_indexed, LAD_INT_(n), __VA_ARGS__)
#define lad_type_hindexed(n, ...) LAD_LOCATED_(lad_type_hindexed, LAD_INT_(n), __VA_ARGS__)
#define lad_type_subarray(ndim, ...) LAD_LOCATED_(lad_type_subarray, LAD_INT_(ndim), __VA_ARGS__)
#define lad_type_struct(n, ...) LAD_LOCATED_(lad_type_struct, LAD_INT_(n), __VA_ARGS__)
#define lad_type_resized(old, lb, extent, out) LAD_LOCATED_(lad_type_resized, old, LAD_INT_(lb), LAD_INT_(extent), out)
#define lad_type_dup(old, out) LAD_LOCATED_(lad_type_dup, old, out)
#define lad_type_opaque(size, out) LAD_LOCATED_(lad_type_opaque, LAD_INT_(size), out)
#define lad_type_info(...) LAD_LOCATED_(lad_type_info, __VA_ARGS__)
#define lad_type_set_name(...) LAD_LOCATED_(lad_type_set_name, __VA_ARGS__)
#define lad_type_format(...) LAD_LOCATED_(lad_type_format, __VA_ARGS__)
#define lad_type_numpy(...) LAD_LOCATED_(lad_type_numpy, __VA_ARGS__)
#define lad_type_set_attr(...) LAD_LOCATED_(lad_type_set_attr, __VA_ARGS__)
#define lad_type_delete_attr(...) LAD_LOCATED_(lad_type_delete_attr, __VA_ARGS__)
#endif

#endif
