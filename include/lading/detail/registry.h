/* An open-ended map from a C type to its description and to its vector type.
 *
 *   LAD_REGISTER_(T, describe)  adds T, which may be incomplete; doing so twice is harmless
 *   LAD_LOOKUP_(T)              T's description, as a      const lad_type *
 *                               if T is a vector, its items' as a   const void *
 *                               and if T is unknown, a null         const char *
 *   LAD_VEC_OF_(T)              a null pointer to T's vector
 *
 * So the type of a lookup answers, at compile time, what was found. Keys are fully qualified pointers:
 * they suit incomplete types, and GCC 8 cannot drop a const. Vectors have no tag, which makes them
 * compatible between files that register their types in different orders. */
#ifndef LADING_DETAIL_REGISTRY_H
#define LADING_DETAIL_REGISTRY_H

#include "args.h"
#include "builtins.h"
#include "query.h"

#define LAD_IS_VEC_(lookup) LAD_SAME_(lookup, const void *)
#define LAD_IS_KNOWN_(lookup) (!LAD_SAME_(lookup, const char *))
#define LAD_KEY_(T) const volatile __typeof__(T) *
#define LAD_BY_KEY_(Key) LAD_BY_KEY_OR_(Key, (const char *)0)
#define LAD_USER_VEC_OF_(T) LAD_USER_VEC_OR_(T, (const char *)0)

#define LAD_VEC_STRUCT_(name, T) \
    typedef struct {             \
        T *data;                 \
        size_t len, cap;         \
    } LAD_CAT_(lad_vec_, LAD_CAT_(name, _));

/* Functions give the built-in descriptions, because GCC's OpenMP default(none) refuses any variable that is not listed.
 */
// clang-format off
#define LAD_BUILTIN_(name, T)                                                                                  \
    LAD_VEC_STRUCT_(name, T)                                                                                   \
    LAD_INLINE_ const lad_type *lad_struct_##name##_(void) { return &lad_builtin_##name; }
LAD_BUILTINS_(LAD_BUILTIN_)
LAD_BUILTIN_(string, char *)
LAD_BUILTIN_(float16, lad_float16_)

/* Numbers are matched by value, because compilers do not match a pointer to a const enum with its integer type. */
#define LAD_BUILTIN_CASE_(name, T) T: lad_struct_##name##_(), lad_vec_##name##_: (const void *)lad_struct_##name##_(),
#define LAD_LOOKUP_(T)                                                                                         \
    _Generic(LAD_AN_(T), LAD_BUILTINS_(LAD_BUILTIN_CASE_) lad_vec_string_: (const void *)lad_struct_string_(), \
             default: LAD_BY_KEY_OR_(LAD_KEY_(T), _Generic((LAD_KEY_(T))0,                                     \
                 const volatile lad_float16_ *: lad_struct_float16_(),                                         \
                 const volatile lad_vec_float16_ *: (const void *)lad_struct_float16_(), default: (const char *)0)))

/* For an unknown T, the compiler's error shows this struct's name. */
struct describe_the_element_type_with_LAD_STRUCT_before_lad_vec;
#define LAD_BUILTIN_VEC_CASE_(name, T) T *: (lad_vec_##name##_ *)0,
#define LAD_VEC_OF_(T)                                                                                         \
    _Generic((T *)0, LAD_BUILTINS_(LAD_BUILTIN_VEC_CASE_) char **: (lad_vec_string_ *)0,                       \
             default: LAD_USER_VEC_OR_(T, _Generic((T *)0, lad_float16_ *: (lad_vec_float16_ *)0,              \
                 default: (struct describe_the_element_type_with_LAD_STRUCT_before_lad_vec *)0)))
#define LAD_VEC_TYPE_(vec) __typeof__(*_Generic((vec)->len, default: vec))

/* The description of what p points to, or NULL. p may be any pointer, or 0. */
#define LAD_BUILTIN_POINTER_CASE_(name, T) T *: lad_struct_##name##_(), const T *: lad_struct_##name##_(),
#define LAD_POINTEE_(p)                                                                                        \
    _Generic((p), LAD_BUILTINS_(LAD_BUILTIN_POINTER_CASE_) default: (const lad_type *)(const void *)           \
             LAD_BY_KEY_(__typeof__(LAD_TARGET_KEY_(LAD_IF_(LAD_IS_VOID_POINTER_(p), "", LAD_AS_POINTER_(p))))))

/* Entry i's key and vector. A type that is already there gets a key that nothing matches. */
#define LAD_ENTRY_(T, i)                                                                                       \
    typedef __typeof__(LAD_IF_(LAD_IS_KNOWN_(LAD_USER_VEC_OF_(T)),                                             \
                               (const volatile struct LAD_CAT_(lad_unused_, i) *)0, (LAD_KEY_(T))0))           \
        LAD_CAT_(lad_key_, i);                                                                                 \
    LAD_VEC_STRUCT_(i, T)
#define LAD_ENTRY_VEC_(i) LAD_CAT_(lad_vec_, LAD_CAT_(i, _))

#ifdef __clang__

/* Clang loses push_macro's stack in precompiled headers and in clangd, but it can overload. */
#define LAD_OVERLOAD_(Result, name, Key, value) \
    __attribute__((overloadable)) LAD_INLINE_ Result name(Key lad_key) { return (void)lad_key, value; }
LAD_OVERLOAD_(const char *, lad_lookup_, const volatile void *, NULL)
LAD_OVERLOAD_(const char *, lad_vec_of_, const volatile void *, NULL)

#define LAD_OR_(lookup, otherwise) LAD_IF_(LAD_IS_KNOWN_(lookup), lookup, otherwise)
#define LAD_BY_KEY_OR_(Key, otherwise) LAD_OR_(lad_lookup_((Key)0), otherwise)
#define LAD_USER_VEC_OR_(T, otherwise) LAD_OR_(lad_vec_of_((LAD_KEY_(T))0), otherwise)
#define LAD_REGISTER_(T, describe) LAD_REGISTER2_(T, describe, LAD_COUNTER_)
#define LAD_REGISTER2_(T, describe, i)                                                                         \
    LAD_ENTRY_(T, i)                                                                                           \
    /* a vector that is registered itself is still looked up as a vector */                                    \
    typedef __typeof__(LAD_IF_(LAD_IS_VEC_(LAD_BY_KEY_(LAD_KEY_(T))), (struct LAD_CAT_(lad_unused_, i) *)0,         \
                               (LAD_CAT_(lad_key_, i))0)) LAD_CAT_(lad_plain_key_, i);                         \
    LAD_OVERLOAD_(const lad_type *, lad_lookup_, LAD_CAT_(lad_plain_key_, i), describe())                      \
    LAD_OVERLOAD_(const void *, lad_lookup_, LAD_KEY_(LAD_ENTRY_VEC_(i)), describe())                          \
    LAD_OVERLOAD_(LAD_ENTRY_VEC_(i) *, lad_vec_of_, LAD_CAT_(lad_key_, i), NULL)

#else

/* GCC cannot overload, so _Generic gets an association for every slot taken so far. */
#include "slots.h"

#define LAD_SLOT_CASE_(i) LAD_CAT_(lad_key_, i): LAD_CAT_(lad_describe_, i)(),
#define LAD_SLOT_ITEM_CASE_(i) const volatile LAD_ENTRY_VEC_(i) *: (const void *)LAD_CAT_(lad_describe_, i)(),
#define LAD_SLOT_VEC_CASE_(i) LAD_CAT_(lad_key_, i): (LAD_ENTRY_VEC_(i) *)0,
#define LAD_IN_SLOTS_(Key, CASE, otherwise) _Generic((Key)0, LAD_EACH_SLOT_(CASE) default: otherwise)

#define LAD_BY_KEY_OR_(Key, otherwise) LAD_IN_SLOTS_(Key, LAD_SLOT_ITEM_CASE_, LAD_IN_SLOTS_(Key, LAD_SLOT_CASE_, otherwise))
#define LAD_USER_VEC_OR_(T, otherwise) LAD_IN_SLOTS_(LAD_KEY_(T), LAD_SLOT_VEC_CASE_, otherwise)
#define LAD_REGISTER_(T, describe)                                                                             \
    _Static_assert(!LAD_SLOTS_FULL_, "one file can describe at most 255 types");                               \
    LAD_ENTRY_(T, LAD_SLOT_)                                                                                   \
    LAD_ENTRY_POINTERS_(T, LAD_SLOT_)                                                                          \
    LAD_INLINE_ const lad_type *LAD_CAT_(lad_describe_, LAD_SLOT_)(void) {                                     \
        return (const lad_type *)(uintptr_t)describe(); /* inside a function, the casts spare one more error */ \
    }                                                                                                          \
    LAD_NEXT_SLOT_

#endif

/* LAD_TARGET_KEY_(p) is a null key for what p points to, which may be incomplete. Before GCC 10, *p is then an
 * error even inside __typeof__, so each entry also records its T * and const T *, and p is matched against those. */
#if defined(__clang__) || __GNUC__ >= 10
#define LAD_TARGET_KEY_(p) (LAD_KEY_(*(p)))0
#define LAD_ENTRY_POINTERS_(T, i)
#else
#define LAD_TARGET_KEY_(p) LAD_KEY_BEHIND_(__typeof__((void)0, (p)))
#define LAD_KEY_BEHIND_(P) LAD_IN_SLOTS_(P, LAD_SLOT_POINTER_CASE_, LAD_IN_SLOTS_(P, LAD_SLOT_CONST_CASE_, (void *)0))
#define LAD_SLOT_POINTER_CASE_(i) LAD_CAT_(lad_pointer_, i): (LAD_CAT_(lad_key_, i))0,
#define LAD_SLOT_CONST_CASE_(i) LAD_CAT_(lad_const_pointer_, i): (LAD_CAT_(lad_key_, i))0,
#define LAD_ENTRY_POINTERS_(T, i)                                                                              \
    typedef __typeof__(LAD_IF_NEW_(T, i, (__typeof__(T) *)0)) LAD_CAT_(lad_pointer_, i);                       \
    typedef __typeof__(LAD_IF_NEW_(T, i, (const __typeof__(T) *)0)) LAD_CAT_(lad_const_pointer_, i);
#define LAD_IF_NEW_(T, i, p) LAD_IF_(LAD_SAME_(LAD_CAT_(lad_key_, i), LAD_KEY_(T)), p, (LAD_CAT_(lad_key_, i))0)
#endif
// clang-format on

#endif
