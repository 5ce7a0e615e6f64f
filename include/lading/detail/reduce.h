/* What the reductions' macros expand to: f is the function, T its options, `text` the argument list as written. */
#ifndef LADING_DETAIL_REDUCE_H
#define LADING_DETAIL_REDUCE_H

/* See lad_send_. */
LAD_INLINE_ lad_err lad_allreduce_(MPI_Comm lad_comm, const lad_buf *lad_in, const lad_buf *lad_out,
                                   const lad_op *lad_how, const lad_allreduce_opts *lad_o) {
    if (LAD_ARE_FLAT_(*lad_in, *lad_out) && lad_in->count == lad_out->count && !lad_o->async && !lad_o->plan)
        return lad_allreduce_flat_(lad_comm, lad_in->data, lad_out->data, lad_in->count, lad_in->type, lad_how,
                                   lad_o->site);
    return (lad_allreduce)(lad_comm, lad_in, lad_out, lad_how, lad_o);
}

LAD_INLINE_ lad_err lad_reduce_(MPI_Comm lad_comm, const lad_buf *lad_in, const lad_buf *lad_out, const lad_op *lad_how,
                                const lad_reduce_opts *lad_o) {
    if (LAD_ARE_FLAT_(*lad_in, *lad_out) && lad_in->count == lad_out->count && !lad_o->async && !lad_o->plan &&
        !lad_o->resize)
        return lad_reduce_flat_(lad_comm, lad_in->data, lad_out->data, lad_in->count, lad_in->type, lad_how,
                                lad_o->root, lad_o->site);
    return (lad_reduce)(lad_comm, lad_in, lad_out, lad_how, lad_o);
}

#define LAD_REDUCE_(f, T, text, comm, in, out, ...) \
    (f)(comm, LAD_IN_(in), LAD_OUT_(out), LAD_OP_ARG_(LAD_LAST_(__VA_ARGS__)), LAD_OPTIONS_(T, text, __VA_ARGS__))

// clang-format off

/* The result is raw storage, because GCC 8 may keep the argument's const in its type. */
#define LAD_FOLD_(t, op, text, comm, value)                                                                    \
    __extension__({                                                                                            \
        __auto_type t##in = value;                                                                             \
        typedef __typeof__(t##in) t##T;                                                                        \
        __auto_type t##found = LAD_LOOKUP_(t##T);                                                              \
        _Static_assert(LAD_SAME_(t##found, const lad_type *),                                                  \
                       "this takes a number or a described struct: for an array, write lad_allreduce");        \
        _Alignas(t##T) unsigned char t##out[sizeof(t##T)];                                                     \
        *(t##T *)lad_fold(comm, &t##in, t##out, (const void *)t##found, LAD_OP_ARG_(op), LAD_SITE_(text));                  \
    })

/* `symbol` becomes an array of one lad_op, so that it is passed like LAD_SUM, as a pointer. */
#define LAD_OP_(symbol, T, fn, ...)                                                                            \
    static inline const lad_type *lad_op_type_##symbol(void) { return lad_type_of(T); }                        \
    static inline void lad_op_combine_##symbol(void *lad_left, void *lad_right) {                              \
        _Static_assert(_Generic(fn, void (*)(T *, const T *): 1, default: 0),                                  \
                       LAD_STR_(fn) " must be void " LAD_STR_(fn) "(" #T " *left, const " #T " *right)");      \
        fn(lad_left, lad_right);                                                                               \
        __builtin_memcpy(lad_right, lad_left, sizeof(T));                                                      \
    }                                                                                                          \
    __attribute__((unused)) static const lad_op symbol[1] = {                                                  \
        {.name = #symbol, .type = lad_op_type_##symbol, .combine = lad_op_combine_##symbol, __VA_ARGS__}}

// clang-format on

#endif
