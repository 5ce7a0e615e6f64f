/* What LAD_STRUCT, LAD_OPAQUE and lad_type_of expand to.
 *
 * LAD_STRUCT(point, x, y) defines two functions: lad_members_point, which checks the list and fills in a
 * lad_field for each name, and lad_struct_point, which returns the description. */
#ifndef LADING_DETAIL_STRUCTS_H
#define LADING_DETAIL_STRUCTS_H

#include "map.h"
#include "registry.h"

// clang-format off

/* T as one identifier: `point` stays, and `struct point` becomes struct_point. */
#define LAD_NAME_(T) LAD_NAME2_(LAD_TAG_##T, T)
#define LAD_NAME2_(tagged, T) LAD_NAME3_(tagged, , T, )
#define LAD_NAME3_(unused, prefix, name, ...) prefix##name
#define LAD_TAG_struct ~, struct_,
#define LAD_TAG_union ~, union_,
#define LAD_NAMED_(prefix, T) LAD_CAT_(prefix, LAD_NAME_(T))

#define LAD_DECLARE_(T)                                                                                        \
    __extension__ _Static_assert(!__builtin_strcmp(__builtin_FUNCTION(), ""),                                  \
                                 "describe " #T " at file scope, outside any function");                       \
    static inline const lad_type *LAD_NAMED_(lad_struct_, T)(void);                                            \
    LAD_REGISTER_(T, LAD_NAMED_(lad_struct_, T))

/* Ends in a declaration that takes the user's semicolon. */
#define LAD_DESCRIBE_(T, ...)                                                                                  \
    static inline const lad_type *LAD_NAMED_(lad_struct_, T)(void) {                                           \
        static struct lad_node *lad_cache;                                                                     \
        static const lad_type lad_self = {                                                                     \
            .name = #T, .size = sizeof(T), .align = _Alignof(T), .node = &lad_cache, __VA_ARGS__};             \
        return &lad_self;                                                                                      \
    }                                                                                                          \
    struct lad_semicolon_

#define LAD_STRUCT_(T, ...)                                                                                    \
    LAD_DECLARE_(T)                                                                                            \
    LAD_PAINTS_ static inline void LAD_NAMED_(lad_members_, T)(lad_field *lad_out) {                           \
        LAD_MAP_(LAD_HAS_SIZE_, T, __VA_ARGS__)                                                                \
        enum { LAD_MAP_(LAD_BOUNDS_, T, __VA_ARGS__) };                                                        \
        LAD_COVERED_(T, (0 LAD_MAP_(LAD_FOLLOWS_, ~, __VA_ARGS__)), __VA_ARGS__)                               \
        switch (0) { LAD_MAP_(LAD_DISTINCT_, ~, __VA_ARGS__) default: break; }                                 \
        LAD_MAP_(LAD_MEMBER_, T, __VA_ARGS__)                                                                  \
        LAD_CHECK_PADDING_(T, LAD_COUNT_(__VA_ARGS__), 0U LAD_MAP_(LAD_FIELD_SIZE_, ~, __VA_ARGS__))           \
    }                                                                                                          \
    LAD_CAT_(LAD_LENGTHS_OF_, LAD_PROBE_(LAD_MAP_(LAD_IS_COUNTED_, ~, __VA_ARGS__)))(                          \
        T, (.nfields = LAD_COUNT_(__VA_ARGS__), .fields = LAD_NAMED_(lad_members_, T)), __VA_ARGS__)

/* GCC knows which gaps are padding. __builtin_clear_padding refuses a struct with a flexible array member, but the
 * pattern that GCC can give an uninitialised variable leaves the padding zero too. */
#if __GNUC__ >= 12 && !defined(__clang__)
#define LAD_PAINTS_ __attribute__((optimize("trivial-auto-var-init=pattern")))
#define LAD_CHECK_PADDING_(T, n, listed)                                                                       \
    __typeof__(*LAD_IF_((listed) < sizeof(T) && sizeof(T) <= 1 << 14, (T *)0, "")) lad_painted;                \
    if (sizeof lad_painted > 1)                                                                                \
        lad_check_padding_((uintptr_t)&lad_painted, sizeof(T), lad_out - (n), n, #T, LAD_SITE_(""));
#else
#define LAD_PAINTS_
#define LAD_CHECK_PADDING_(T, n, listed)
#endif
#define LAD_FIELD_SIZE_(unused, i, entry) + (lad_end_##i - lad_begin_##i)

/* A struct with LAD_COUNTED fields gets a third function. It copies every field to a local of the same name,
 * so that a length such as nx * ny compiles as it stands. */
#define LAD_IS_COUNTED_(unused, i, entry) LAD_CAT_(LAD_APPLY_(LAD_FIRST_, LAD_TUPLE_(entry)), _IF_COUNTED_)(~, 1, )
#define LAD_LENGTHS_OF_0(T, members, ...) LAD_DESCRIBE_(T, LAD_UNWRAP_ members)
#define LAD_LENGTHS_OF_1(T, members, ...)                                                                      \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"")                              \
    static inline ptrdiff_t LAD_NAMED_(lad_length_, T)(const void *lad_erased, size_t lad_offset) {            \
        typedef T lad_T;                                                                                       \
        const lad_T *lad_self = lad_erased;                                                                    \
        LAD_MAP_(LAD_LOCAL_, ~, __VA_ARGS__)                                                                   \
        LAD_MAP_(LAD_LENGTH_, ~, __VA_ARGS__)                                                                  \
        return -1;                                                                                             \
    }                                                                                                          \
    _Pragma("GCC diagnostic pop")                                                                              \
    LAD_DESCRIBE_(T, LAD_UNWRAP_ members, .length = LAD_NAMED_(lad_length_, T))
#define LAD_LOCAL_(ignored, i, entry)                                                                          \
    __extension__ __attribute__((unused)) __auto_type LAD_ENTRY_NAME_(entry) = lad_self->LAD_ENTRY_NAME_(entry);
#define LAD_LENGTH_(unused, i, entry) LAD_APPLY_(LAD_LENGTH2_, LAD_TUPLE_(entry))
#define LAD_LENGTH2_(KIND, f, length) KIND##_IF_COUNTED_(if (lad_offset == offsetof(lad_T, f)) return LAD_INT_(length);)
#define LAD_FIELD_COUNTED_IF_COUNTED_(...) __VA_ARGS__
#define LAD_FIELD_PLAIN_IF_COUNTED_(...)
#define LAD_FIELD_SKIP_IF_COUNTED_(...)
#define LAD_FIELD_RAW_IF_COUNTED_(...)
#define LAD_FIELD_TEXT_IF_COUNTED_(...)
#define LAD_FIELD_REF_IF_COUNTED_(...)

/* A vector or a pointer as a type of its own: one field without a name. */
#define LAD_WRAPPER_(T, KIND)                                                                                  \
    LAD_DECLARE_(T)                                                                                            \
    static inline void LAD_NAMED_(lad_members_, T)(lad_field *lad_out) {                                       \
        *lad_out = (lad_field){.name = "", .kind = KIND, .size = sizeof(T)};                                   \
        KIND##_(LAD_AN_(T), #T)                                                                                \
    }                                                                                                          \
    LAD_DESCRIBE_(T, .nfields = 1, .fields = LAD_NAMED_(lad_members_, T))

/* An entry of the list is a bare name or a tuple (KIND, name, extra), as LAD_SKIP and its kin make. */
#define LAD_TUPLE_(entry) LAD_CAT_(LAD_TUPLE_, LAD_IS_PARENTHESIZED_(entry))(entry)
#define LAD_TUPLE_0(entry) LAD_FIELD_PLAIN, entry,
#define LAD_TUPLE_1(entry) LAD_UNWRAP_ entry
#define LAD_ENTRY_NAME_(entry) LAD_APPLY_(LAD_SECOND_, LAD_TUPLE_(entry))

/* No field is forgotten if each one, and the end of T, starts less than its alignment after another's end.
 * `follows` asks that of the enumerators lad_at and lad_align, which each block declares anew. */
#define LAD_BOUNDS_(T, i, entry)                                                                               \
    lad_begin_##i = offsetof(T, LAD_ENTRY_NAME_(entry)),                                                       \
    lad_end_##i = lad_begin_##i + sizeof(__typeof__(LAD_AN_(T).LAD_ENTRY_NAME_(entry))),
#define LAD_FOLLOWS_(unused, i, entry) | ((unsigned)(lad_at - lad_end_##i) < lad_align)
#define LAD_COVERED_(T, follows, ...)                                                                          \
    LAD_MAP_(LAD_NO_GAP_BEFORE_, (T, follows), __VA_ARGS__)                                                    \
    LAD_NO_GAP_(T, follows, sizeof(T), _Alignof(T), "at the end")
#define LAD_NO_GAP_BEFORE_(pair, i, entry)                                                                     \
    LAD_APPLY_(LAD_NO_GAP_, LAD_UNWRAP_ pair, lad_begin_##i,                                                   \
               __extension__ __alignof__(LAD_AN_(LAD_FIRST_ pair).LAD_ENTRY_NAME_(entry)),                     \
               "before " LAD_STR_(LAD_ENTRY_NAME_(entry)))
#define LAD_NO_GAP_(T, follows, at, align, where)                                                              \
    {                                                                                                          \
        enum { lad_at = at, lad_align = align };                                                               \
        _Static_assert(lad_at == 0 || follows,                                                                 \
                       #T ": a field " where " is missing: list it, or leave it out with LAD_SKIP");           \
    }

/* A flexible array member has no size, and the compiler's error shows the typedef's name. */
#define LAD_HAS_SIZE_(T, i, entry)                                                                             \
    {                                                                                                          \
        typedef __typeof__(LAD_AN_(T).LAD_ENTRY_NAME_(entry)) leave_a_flexible_array_member_out_of_LAD_STRUCT; \
        (void)sizeof(leave_a_flexible_array_member_out_of_LAD_STRUCT);                                         \
    }

/* A name listed twice, or two members of one union, make a duplicate case. */
#define LAD_DISTINCT_(unused, i, entry) case lad_begin_##i:

#define LAD_MEMBER_(T, i, entry) LAD_APPLY_(LAD_MEMBER2_, T, i, LAD_TUPLE_(entry))
#define LAD_MEMBER2_(T, i, KIND, f, extra)                                                                     \
    {                                                                                                          \
        *lad_out = (lad_field){.name = #f, .kind = KIND, .offset = lad_begin_##i,                              \
                               .size = lad_end_##i - lad_begin_##i};                                           \
        KIND##_(LAD_AN_(T).f, #T "." #f)                                                                       \
        lad_out++;                                                                                             \
    }

/* Each kind checks the field x, whose name is `text`, and adds its type and shape. */
#define LAD_FIELD_SKIP_(x, text)
#define LAD_FIELD_RAW_(x, text)
#define LAD_FIELD_PLAIN_(x, text)                                                                              \
    LAD_PEEL_(lad_f, x)                                                                                        \
    __extension__ __auto_type lad_found = LAD_LOOKUP_(lad_fE);                                                 \
    _Static_assert(!LAD_DECAYS_(*lad_f8), text " is a pointer: write LAD_TEXT, LAD_COUNTED, LAD_REF or LAD_SKIP");\
    _Static_assert(LAD_DECAYS_(*lad_f8) || LAD_IS_KNOWN_(lad_found),                                           \
                   text ": describe its type first with LAD_STRUCT, or write LAD_RAW");                        \
    if (LAD_IS_VEC_(lad_found)) lad_out->kind = LAD_FIELD_VEC;                                                 \
    LAD_FIELD_SHAPE_(lad_found)
#define LAD_FIELD_TEXT_(x, text)                                                                               \
    LAD_PEEL_(lad_f, x)                                                                                        \
    _Static_assert(LAD_SAME_(*lad_f8, char *) || LAD_SAME_(*lad_f8, const char *), text " is not a char *");   \
    LAD_FIELD_SHAPE_(&lad_builtin_char)
#define LAD_FIELD_COUNTED_(x, text)                                                                            \
    LAD_FIELD_REF_(x, text)                                                                                    \
    _Static_assert(LAD_RANK_(lad_f) == 0, text " is an array: LAD_COUNTED takes one pointer");
#define LAD_FIELD_REF_(x, text)                                                                                \
    LAD_PEEL_(lad_f, x)                                                                                        \
    _Static_assert(LAD_DECAYS_(*lad_f8), text " is not a pointer");                                            \
    typedef __typeof__(LAD_TARGET_KEY_(*lad_f8)) lad_target;                                                   \
    enum { lad_declared = LAD_IS_KNOWN_(LAD_BY_KEY_(lad_target)) }; /* then it may be incomplete */            \
    typedef __typeof__(*LAD_IF_(lad_declared, (int *)0, *lad_f8)) lad_complete;                                \
    __extension__ __auto_type lad_found = LAD_IF_(lad_declared, LAD_BY_KEY_(lad_target),                       \
        _Generic(LAD_AN_(lad_complete), char *: &lad_builtin_string, default: LAD_LOOKUP_(lad_complete)));     \
    _Static_assert(LAD_SAME_(lad_found, const lad_type *),                                                     \
                   text " must point to a number, a string, or a struct that has its LAD_STRUCT or LAD_DECLARE");\
    LAD_FIELD_SHAPE_(lad_found)
#define LAD_FIELD_SHAPE_(type)                                                                                 \
    lad_field_shape_(lad_out, (const void *)(type), LAD_RANK_(lad_f), (const size_t[]){LAD_LENGTHS_(lad_f)});

/* __typeof__ takes a type name or an expression; a pointer or an array stands for its elements. */
#define LAD_TYPE_OF_(t, ...)                                                                                   \
    __extension__({                                                                                            \
        typedef __typeof__(__VA_ARGS__) t##X;                                                                  \
        LAD_PEEL_(t, *LAD_IF_(LAD_DECAYS_(LAD_AN_(t##X)), LAD_AN_(t##X), &LAD_AN_(t##X)))                      \
        __auto_type t##found = LAD_LOOKUP_(t##E);                                                              \
        _Static_assert(LAD_IS_KNOWN_(t##found), "this type is unknown: describe it with LAD_STRUCT");          \
        (const lad_type *)(const void *)t##found;                                                              \
    })
// clang-format on

LAD_INLINE_ void lad_field_shape_(lad_field *field, const lad_type *type, int ndim, const size_t *shape) {
    field->type = type;
    field->ndim = ndim;
    for (int k = 0; k < ndim; k++) field->shape[k] = shape[k];
}

#endif
