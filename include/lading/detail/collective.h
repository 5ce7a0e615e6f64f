/* What the collectives' macros expand to: f is the function, T its options, `text` the argument list as written. */
#ifndef LADING_DETAIL_COLLECTIVE_H
#define LADING_DETAIL_COLLECTIVE_H

/* The root of a broadcast may give const data, so here that is checked at run time. */
#define LAD_ONE_BUFFER_(f, T, text, comm, ...) \
    (f)(comm, LAD_IN_(LAD_LAST_(__VA_ARGS__)), LAD_OPTIONS_(T, text, __VA_ARGS__))
#define LAD_IN_OUT_(f, T, text, comm, in, ...) \
    (f)(comm, LAD_IN_(in), LAD_OUT_(LAD_LAST_(__VA_ARGS__)), LAD_OPTIONS_(T, text, __VA_ARGS__))
#define LAD_SHUFFLE_(text, comm, items, ranks, ...)                                       \
    (lad_shuffle)(comm, LAD_IN_(items), LAD_IN_(ranks), LAD_OUT_(LAD_LAST_(__VA_ARGS__)), \
                  LAD_OPTIONS_(lad_shuffle_opts, text, __VA_ARGS__))

#endif
