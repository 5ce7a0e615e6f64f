/* Cases that run once for each format of objects. */
#ifndef TESTS_OBJECT_FORMATS_H
#define TESTS_OBJECT_FORMATS_H

#include "support/test.h"

#include <lading/core.h>

static inline void in_each_format(void (*body)(lad_object_format)) {
    for (lad_object_format format = LAD_BINARY; format <= (HAVE_JSON ? LAD_JSON : LAD_BINARY); format++) {
        check_context("format %d", (int)format);
        body(format);
    }
}

/// A case whose body has the parameter `format`.
#define TEST_FORMATS(name)                           \
    static void name##_in(lad_object_format format); \
    TEST(name) { in_each_format(name##_in); }        \
    static void name##_in(lad_object_format format)

#endif
