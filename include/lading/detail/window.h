/* What the one-sided macros expand to: f is the function, `text` the argument list as written. */
#ifndef LADING_DETAIL_WINDOW_H
#define LADING_DETAIL_WINDOW_H

/* (lad_place){5, NULL} for an integer, and (lad_place){0, &view} for any buffer. */
#define LAD_PLACE_(at) LAD_CAT_(LAD_PLACE_, LAD_IS_FORM_(at))(at)
#define LAD_PLACE_1(at) ((lad_place){0, LAD_IN_(at)})
#define LAD_PLACE_0(at) LAD_PLACE2_(at, (LAD_DECAYS_(at) || LAD_SAME_(at, lad_buf)))
#define LAD_PLACE2_(at, is_view)                                            \
    LAD_IF_(is_view, ((lad_place){0, LAD_IN_(LAD_IF_(is_view, (at), ""))}), \
            ((lad_place){LAD_INT_(LAD_IF_(is_view, 0, (at))), NULL}))

#define LAD_WINDOW_(f, text, comm, b, ...) \
    (f)(comm, LAD_OUT_(b), LAD_LAST_(__VA_ARGS__), LAD_OPTIONS_(lad_win_opts, text, __VA_ARGS__))
#define LAD_ONE_SIDED_(f, BUF, text, win, b, rank, ...) \
    (f)(win, BUF(b), rank, LAD_PLACE_(LAD_LAST_(__VA_ARGS__)), LAD_OPTIONS_(lad_win_opts, text, __VA_ARGS__))
#define LAD_ACCUMULATE_(text, win, in, rank, at, ...)                                             \
    (lad_accumulate)(win, LAD_IN_(in), rank, LAD_PLACE_(at), LAD_OP_ARG_(LAD_LAST_(__VA_ARGS__)), \
                     LAD_OPTIONS_(lad_win_opts, text, __VA_ARGS__))
#define LAD_FETCH_(f, text, win, in, out, rank, at, ...)                                            \
    (f)(win, LAD_IN_(in), LAD_OUT_(out), rank, LAD_PLACE_(at), LAD_OP_ARG_(LAD_LAST_(__VA_ARGS__)), \
        LAD_OPTIONS_(lad_win_opts, text, __VA_ARGS__))
#define LAD_COMPARE_SWAP_(text, win, in, expected, out, rank, ...)                                                   \
    (lad_compare_swap)(win, LAD_IN_(in), LAD_IN_(expected), LAD_OUT_(out), rank, LAD_PLACE_(LAD_LAST_(__VA_ARGS__)), \
                       LAD_OPTIONS_(lad_win_opts, text, __VA_ARGS__))
#define LAD_WIN_ALLOCATE_(text, comm, n, p, ...)                                                       \
    (lad_win_allocate)(comm, LAD_INT_(n), sizeof **(p), lad_type_of(**(p)), p, LAD_LAST_(__VA_ARGS__), \
                       LAD_OPTIONS_(lad_win_opts, text, __VA_ARGS__))

#endif
