/* What the collectives' macros expand to: f is the function, T its options, `text` the argument list as written. */
#ifndef LADING_DETAIL_COLLECTIVE_H
#define LADING_DETAIL_COLLECTIVE_H

/* AS and AS2 are LAD_IN_ or LAD_OUT_. */
#define LAD_ONE_(f, AS, T, text, comm, ...) (f)(comm, AS(LAD_LAST_(__VA_ARGS__)), LAD_OPTIONS_(T, text, __VA_ARGS__))
#define LAD_TWO_(f, AS, AS2, T, text, comm, first, ...) \
    (f)(comm, AS(first), AS2(LAD_LAST_(__VA_ARGS__)), LAD_OPTIONS_(T, text, __VA_ARGS__))

/* The root of a broadcast may give const data, so here that is checked at run time. */
#define LAD_ONE_BUFFER_(f, ...) LAD_ONE_(f, LAD_IN_, __VA_ARGS__)
#define LAD_IN_OUT_(f, ...) LAD_TWO_(f, LAD_IN_, LAD_OUT_, __VA_ARGS__)
#define LAD_IN_IN_OUT_(f, T, text, comm, a, b, ...) \
    (f)(comm, LAD_IN_(a), LAD_IN_(b), LAD_OUT_(LAD_LAST_(__VA_ARGS__)), LAD_OPTIONS_(T, text, __VA_ARGS__))

#endif
