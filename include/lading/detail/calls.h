/* What a call macro adds to its arguments: the call site and the named options. */
#ifndef LADING_DETAIL_CALLS_H
#define LADING_DETAIL_CALLS_H

#include "map.h"
#include "query.h"

// clang-format off

/* "heat.c\0" "41" "\0" "comm, all, .root = 1". Messages cut an argument's text out of the last part. */
#define LAD_SITE_(text) (__extension__(__FILE__ "\0" LAD_STR_(__LINE__) "\0" text))

/* A call's last positional argument sits in "...", so that options may be absent. */
#define LAD_LAST_(...) LAD_FIRST_(__VA_ARGS__, )

/* &(const T){.size = sizeof(T), .site = "...", .tag = 1}, from the arguments after the first in "...".
 * Without the assertions, lad_bcast(comm, b, 2) would put the 2 in whichever member comes next. */
#define LAD_OPTIONS_(T, text, ...) LAD_OPTIONS2_(T, text, LAD_REST_(__VA_ARGS__, ))
#define LAD_OPTIONS2_(T, text, ...)                                                                            \
    (__extension__({ LAD_MAP_(LAD_NAMED_OPTION_, ~, __VA_ARGS__) }), LAD_OPTIONS3_(T, text, __VA_ARGS__))
#define LAD_OPTIONS3_(T, text, ...)                                                                            \
    LAD_SECOND2_(LAD_CAT_(LAD_NO_OPTIONS_, LAD_COUNT_(__VA_ARGS__)), LAD_STRICT_, )(                           \
        &(const T){.size = sizeof(T), .site = LAD_SITE_(text), __VA_ARGS__})
#define LAD_NO_OPTIONS_1 ~, LAD_UNWRAP_
#define LAD_SECOND2_(...) LAD_SECOND_(__VA_ARGS__)

/* The address, but a pointer of the wrong type in it, such as an MPI_Status * for .status, is an error. Older
 * GCCs misplace a pragma in a macro's argument, so there it stays a warning. */
#if !defined(__clang__) && __GNUC__ < 12
#define LAD_STRICT_(...) __VA_ARGS__
#else
#define LAD_STRICT_(...)                                                                                       \
    __extension__({ _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wincompatible-pointer-types\"") 0; }) \
    + __VA_ARGS__ + __extension__({ _Pragma("GCC diagnostic pop") 0; })
#endif

#define LAD_NAMED_OPTION_(unused, i, option)                                                                   \
    _Static_assert(sizeof #option == 1 || LAD_STARTS_(#option, "."),                                           \
                   "too many arguments: options are named, as in .tag = 1");

/* The same where an option may be a list in braces, whose commas would be taken for more options.
 * The site gets the options once more, expanded, so that a zero that was given can be told from none. */
#define LAD_BRACED_OPTIONS_(T, text, ...) LAD_BRACED_OPTIONS2_(T, text, LAD_REST_(__VA_ARGS__, ))
#define LAD_BRACED_OPTIONS2_(T, text, ...)                                                                     \
    (__extension__({ LAD_APPLY_(LAD_NAMED_OPTION_, ~, 1, LAD_FIRST_(__VA_ARGS__, )) }),                        \
     LAD_OPTIONS3_(T, text "," LAD_STR_(__VA_ARGS__), __VA_ARGS__))

/* A reduction's operation. A predefined one goes through a local, which OpenMP's default(none) need not list. */
#define LAD_OP_ARG_(op) LAD_OP_ARG2_(op, LAD_STR_(op))
#define LAD_OP_ARG2_(op, text)                                                                                 \
    LAD_IF_(LAD_IS_PREDEFINED_(text) || LAD_SAME_(op, MPI_Op), __extension__({                                 \
        _Static_assert(!LAD_SAME_(op, MPI_Op), "this is an MPI_Op: write LAD_SUM for MPI_SUM, LAD_MAX for MPI_MAX and so on, or use LAD_OP"); \
        __attribute__((unused)) static const lad_op *const lad_how = LAD_IF_(LAD_IS_PREDEFINED_(text), op, (const lad_op *)0);          \
        lad_how;                                                                                               \
    }), op)
#define LAD_IS_PREDEFINED_(text) (LAD_STARTS_(text, "(&lad_op_") && sizeof text <= sizeof "(&lad_op_replace)")

/* For functions without options: calls one, and adds the call site to its error. */
#define LAD_LOCATED_(function, ...) lad_locate((function)(__VA_ARGS__), LAD_SITE_(""))

// clang-format on

#endif
