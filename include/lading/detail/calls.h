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
    (__extension__({ LAD_MAP_(LAD_NAMED_OPTION_, ~, __VA_ARGS__) }),                                           \
     &(const T){.size = sizeof(T), .site = LAD_SITE_(text), __VA_ARGS__})
#define LAD_NAMED_OPTION_(unused, i, option)                                                                   \
    _Static_assert(sizeof #option == 1 || LAD_STARTS_(#option, "."),                                           \
                   "too many arguments: options are named, as in .tag = 1");

/* The same where an option may be a list in braces, whose commas would be taken for more options. */
#define LAD_BRACED_OPTIONS_(T, text, ...) LAD_BRACED_OPTIONS2_(T, text, LAD_REST_(__VA_ARGS__, ))
#define LAD_BRACED_OPTIONS2_(T, text, ...)                                                                     \
    (__extension__({ LAD_APPLY_(LAD_NAMED_OPTION_, ~, 1, LAD_FIRST_(__VA_ARGS__, )) }),                        \
     &(const T){.size = sizeof(T), .site = LAD_SITE_(text), __VA_ARGS__})

/* For functions without options: calls one, and adds the call site to its error. */
#define LAD_LOCATED_(function, ...) lad_locate((function)(__VA_ARGS__), LAD_SITE_(""))

// clang-format on

#endif
