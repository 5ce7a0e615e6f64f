/* How an argument becomes a lad_buf. */
#ifndef LADING_DETAIL_VIEWS_H
#define LADING_DETAIL_VIEWS_H

#include "calls.h"
#include "structs.h"

/* What the type of an array or pointer says about it. */
typedef struct {
    const volatile void *data;
    const lad_type *type;
    uint32_t flags;
    uint8_t ndim;
    size_t size, count; /* of one element in bytes; of the whole in elements */
    size_t shape[LAD_MAX_AXES];
} lad_shape_;

/* A dense buffer carries no strides: the library works them out when it needs them. The members that no flag calls
 * for are left unset, since clearing them would cost more than the rest. */
LAD_INLINE_ lad_buf lad_dense_(uintptr_t data, lad_shape_ s, bool rows, size_t n, size_t count, size_t beyond) {
    lad_buf b;
    b.data = (void *)(data | (uintptr_t)s.data);
    b.type = s.type;
    b.count = count;
    b.beyond = beyond;
    b.flags = s.flags;
    b.ndim = (uint8_t)(s.ndim + rows);
    b.pick_axis = b.object = 0;
    b.hints = (uint8_t)((rows ? 0 : LAD_HINT_WHOLE_) | (b.data && LAD_IS_SOUND_(count, beyond) ? LAD_HINT_SOUND_ : 0));
    b.shape[0] = rows ? n : s.shape[0];
    if (s.ndim + rows > 1) b.shape[1] = rows ? s.shape[0] : s.shape[1];
    if (s.ndim + rows > 2)
        __builtin_memcpy(&b.shape[2], &s.shape[2 - rows], sizeof(size_t) * (size_t)(s.ndim + rows - 2));
    return b;
}

LAD_INLINE_ lad_buf lad_whole_(uintptr_t data, lad_shape_ s) { return lad_dense_(data, s, false, 0, s.count, 0); }

/* n of them, where the compiler knows of `room` bytes at data, or says SIZE_MAX. */
LAD_INLINE_ lad_buf lad_rows_(uintptr_t data, lad_shape_ s, ptrdiff_t n, size_t room) {
    size_t count;
    if (__builtin_mul_overflow((size_t)n, s.count, &count)) count = SIZE_MAX;
    return lad_dense_(data, s, true, (size_t)n, count, room == SIZE_MAX ? 0 : room / s.size + 1);
}

LAD_INLINE_ lad_buf *lad_with_room_(lad_buf *b, size_t room) {
    if (b->flags & LAD_BUF_POINTER_ && room != SIZE_MAX) b->beyond = room / b->type->size + 1;
    return b;
}

/* Whether a dense buffer's memory is known to be too small for `count` elements. A `beyond` of 0 wraps to no limit. */
#define LAD_EXCEEDS_ALLOCATION_(b, count) ((count) > (b).beyond - 1)

// clang-format off

/* Expands to two arguments: the address p, and a lad_shape_ of *p. CHECKS may refuse it and gives its flags.
 * p is evaluated once. That happens outside the statement expression, whose end would kill a compound
 * literal; but for a VLA, which is never one, it happens inside, where the lengths are needed.
 * The address is an integer because compilers take a pointer to const for a read, and warn of uninitialised outputs. */
#define LAD_SHAPE_(t, p, CHECKS, ...)                                                                          \
    (uintptr_t)LAD_IF_(LAD_IS_FIXED_(*(p)), (p), (void *)0),                                                   \
    __extension__({                                                                                            \
        __auto_type t##p_ = LAD_IS_FIXED_(*(p)) ? 0 : (p);                                                     \
        LAD_PEEL_(t, *t##p_)                                                                                   \
        __auto_type t##found = LAD_LOOKUP_(t##E);                                                              \
        enum { t##vec = LAD_IS_VEC_(t##found), t##rank = LAD_RANK_(t),                                         \
               t##const = LAD_SAME_(t##E *, const t##E *) };                                                   \
        CHECKS(t, __VA_ARGS__)                                                                                 \
        _Static_assert(!LAD_DECAYS_(*t##8), "the elements of " LAD_FIRST_(__VA_ARGS__, ) " are pointers, "     \
                       "or it has more than 8 axes: write lad_span(p, n) for what a pointer points to");       \
        _Static_assert(LAD_DECAYS_(*t##8) || LAD_IS_KNOWN_(t##found),                                          \
                       "the type of " LAD_FIRST_(__VA_ARGS__, ) " is unknown: describe it with LAD_STRUCT");   \
        (lad_shape_){t##p_, (const void *)t##found, t##flags, t##rank, sizeof(t##E),                           \
                     sizeof *t##0 / (sizeof(t##E)), {LAD_LENGTHS_(t)}};                                        \
    })

/* An argument that is not a form: an array, &x, &vector or a string literal. An object may also be any pointer
 * to a struct, which is type class 12. A distributed array may be any pointer. */
enum { LAD_AS_INPUT_, LAD_AS_OUTPUT_, LAD_AS_OBJECT_, LAD_AS_ARRAY_ = 4 };
#define LAD_WHOLE_(t, x, use, text)                                                                         \
    lad_whole_(LAD_SHAPE_(t, LAD_IF_(LAD_IS_ARRAY_(x), &LAD_IF_(LAD_IS_ARRAY_(x), (x), ""),                    \
                                     LAD_IF_(LAD_DECAYS_(x) && !LAD_IS_VOID_POINTER_(x), (x), (char *)0)),     \
                          LAD_WHOLE_CHECKS_, text, x, use))
#define LAD_WHOLE_CHECKS_(t, text, x, use)                                                                  \
    /* Not in the enum itself, where Clang would take a compound literal in x to be at file scope. */          \
    typedef char t##traits[8 + LAD_IS_ARRAY_(x) + 2 * LAD_DECAYS_(x) + 4 * LAD_IS_VOID_POINTER_(x)];           \
    enum { t##array = sizeof(t##traits) & 1, t##decays = sizeof(t##traits) >> 1 & 1,                           \
           t##void = sizeof(t##traits) >> 2 & 1,                                                               \
           t##literal = t##array && LAD_STARTS_(text, "\""),                                               \
           t##address = LAD_STARTS_(text, "&") || LAD_STARTS_(text, "(&"),                             \
           t##indexed = LAD_ENDS_(text, "]") || LAD_ENDS_(text, "])"),                                 \
           t##bare = ((use) & LAD_AS_ARRAY_) && !t##array && !t##vec && (!t##address || t##indexed),           \
           t##flags = (t##const ? LAD_BUF_CONST_ : 0) | (t##vec ? LAD_BUF_VEC_ : 0) |                          \
                      (t##bare ? LAD_BUF_POINTER_ : 0) |                                                       \
                      (t##literal ? LAD_BUF_CONST_ | LAD_BUF_LITERAL_ : 0) };                                  \
    _Static_assert(!t##void, "a void * is no buffer: write LAD_IN_PLACE for MPI_IN_PLACE, LAD_NONE for NULL, "  \
                             "or lad_bytes(p, n)");                                                            \
    _Static_assert(t##decays || LAD_SAME_(x, lad_buf), text " is a value: write &x or lad_value(x)");          \
    enum { t##single = t##vec || t##bare || (((use) & LAD_AS_OBJECT_) && __builtin_classify_type(*t##8) == 12) }; \
    _Static_assert(!t##decays || t##array || t##single || t##address || t##void,                               \
                   text " is a bare pointer, which has no length: write lad_span(p, n)");                      \
    _Static_assert(!t##address || !t##indexed || t##rank > 0 || t##single,                                     \
                   text " could mean one element or many: write lad_span(&a[i], n)");                          \
    _Static_assert(!t##vec || t##rank == 0, text " is an array of vectors: write lad_buckets(vecs, n)");           \
    _Static_assert(!((use) & LAD_AS_OUTPUT_) || !(t##const || t##literal), text " is const and cannot be an output");

/* n times what p points to. The comma makes an array decay. */
#define LAD_ROWS_(t, p, n, text)                                                                               \
    lad_rows_(LAD_SHAPE_(t, LAD_IF_(LAD_IS_VOID_POINTER_(p), (char *)0, ((void)0, (p))), LAD_ROWS_CHECKS_, text, p), \
              LAD_INT_(n), __builtin_object_size(p, 0))
#define LAD_ROWS_CHECKS_(t, text, p)                                                                           \
    _Static_assert(!LAD_IS_VOID_POINTER_(p), text " is a void *: cast it, or write lad_bytes(p, n)");          \
    enum { t##flags = t##const ? LAD_BUF_CONST_ : 0 };                                                         \
    _Static_assert(!t##vec, text " points to vectors: write lad_buckets(vecs, n), or lad_span(v.data, n)");    \
    _Static_assert(t##rank < (int)LAD_MAX_AXES, text " has more than 8 axes");

/* A conversion repeats its argument some 30 times, and nesting would raise that to a power. So every form is
 * ((void)lad_mark_, *p), which the preprocessor can recognise. p points to a temporary, which the next form takes over. */
enum { lad_mark_ };
#define lad_mark_() ~, 1,
#define LAD_FORM_AT_(...) ((void)lad_mark_, *(__VA_ARGS__))
#define LAD_FORM_(...) LAD_FORM_AT_((lad_buf[]){__VA_ARGS__})
#define LAD_OPEN_FORM_(...) LAD_FIRST_(__VA_ARGS__, )()
#define LAD_IS_FORM_(x) LAD_PROBE_(LAD_OPEN_FORM_ x)
#define LAD_ADDRESS_OF_FORM_(mark, ...) &__VA_ARGS__

/* An argument as a pointer to such a temporary. */
#define LAD_BUF_(x, use) LAD_CAT_(LAD_BUF_, LAD_IS_FORM_(x))(x, use)
#define LAD_BUF_1(x, use) LAD_ADDRESS_OF_FORM_ x
#define LAD_BUF_0(x, use)                                                                                      \
    (lad_buf[]){LAD_INTACT_(x, LAD_IF_(LAD_SAME_(x, lad_buf), (x), LAD_FRESH_(LAD_WHOLE_, x, use, #x)))}

/* The commas of (int[]){1, 2} leave x as "(int[]){1". The `default` is then the first syntax error, and the compiler
 * skips the rest in search of the closing brace. */
#define LAD_INTACT_(x, buffer)                                                                                 \
    (__extension__({                                                                                           \
        enum { lad_intact = !__builtin_strchr(#x, '{') || __builtin_strchr(#x, '}') };                         \
        _Static_assert(lad_intact, "put a compound literal in parentheses: ((int[]){1, 2})");                  \
    }), _Generic(x, default: buffer))

#define LAD_IN_(x) LAD_BUF_(x, LAD_AS_INPUT_)
#define LAD_OUT_(x) LAD_BUF_(x, LAD_AS_OUTPUT_)
#define LAD_OBJECT_(x) LAD_BUF_(x, LAD_AS_OBJECT_)
#define LAD_INNER_(x) (*LAD_IN_(x))

/* The same for an array whose shape a distribution knows. A bare pointer brings the size of its memory. */
#define LAD_ARRAY_(x) LAD_CAT_(LAD_ARRAY_, LAD_IS_FORM_(x))(x)
#define LAD_ARRAY_1(x) LAD_BUF_1(x, ~)
#define LAD_ARRAY_0(x) lad_with_room_(LAD_BUF_0(x, LAD_AS_ARRAY_), __builtin_object_size(LAD_AS_POINTER_(x), 0))

/* The value is copied into the lad_buf, which can then be stored or returned. */
#define LAD_VALUE_(t, ...)                                                                                     \
    __extension__({                                                                                            \
        __auto_type t##value = (__VA_ARGS__);                                                                  \
        __auto_type t##found = LAD_LOOKUP_(__typeof__(t##value));                                              \
        _Static_assert(LAD_SAME_(t##found, const lad_type *), "lad_value takes a number or a described struct"); \
        _Static_assert(sizeof t##value <= LAD_MAX_VALUE, "too big for lad_value: name it and write &x");       \
        (lad_value)(&t##value, (const void *)t##found);                                                        \
    })

#define LAD_BUCKETS_(t, vecs, n)                                                                               \
    (lad_buckets)((vecs), LAD_INT_(n), __extension__({                                                         \
        __auto_type t##found = LAD_LOOKUP_(__typeof__(*(vecs)));                                               \
        _Static_assert(LAD_IS_VEC_(t##found), "lad_buckets takes an array of lad_vec");                        \
        (const void *)t##found;                                                                                \
    }))

/* One argument of lad_slice: a lad_axis as it is, or an integer as an index. */
#define LAD_AXIS_(unused, i, a)                                                                                \
    LAD_IF_(LAD_SAME_(a, lad_axis), (a),                                                                       \
            ((lad_axis){LAD_AXIS_INDEX, LAD_INT_(LAD_IF_(LAD_SAME_(a, lad_axis), 0, (a))), 0, 0})),

/* LAD_INT_LIST_(2, n) is the two arguments  2, (const ptrdiff_t[]){2, n}. */
#define LAD_INT_LIST_(...) LAD_COUNT_(__VA_ARGS__), (const ptrdiff_t[]){LAD_MAP_(LAD_INT_ITEM_, ~, __VA_ARGS__)}
#define LAD_INT_ITEM_(unused, i, n) LAD_INT_(n),

/* True if the buffer is one run of whole elements in ordinary memory: the calls' inline test for their short path.
 * A shape that has no count must reach the library, which says what is wrong with it. */
#define LAD_IS_FLAT_(b, allowed) (!((b).flags & ~(uint32_t)(allowed)) && ((b).ndim < 2 || (b).count != SIZE_MAX))
#define LAD_FITS_(b) (!LAD_EXCEEDS_ALLOCATION_(b, (b).count))

/* Both, for an input and an output of one type. */
#define LAD_ARE_FLAT_(in, out) \
    (LAD_IS_FLAT_(in, LAD_BUF_CONST_) && LAD_IS_FLAT_(out, 0) && (in).type == (out).type && LAD_FITS_(in) && LAD_FITS_(out))

// clang-format on

#endif
