/* What every public header needs: linkage, and which layer of the API is on. */
#ifndef LADING_DETAIL_CONFIG_H
#define LADING_DETAIL_CONFIG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// clang-format off
#ifdef __cplusplus
#define LAD_BEGIN_ extern "C" {
#define LAD_END_ }
#else
#define LAD_BEGIN_
#define LAD_END_
#endif
// clang-format on

/* C++, and C that defines LAD_NO_MACROS, see the functions without the macros of the same name. */
#if defined(__cplusplus) || defined(LAD_NO_MACROS)
#define LAD_MACROS_ 0
#else
#define LAD_MACROS_ 1
#endif

#define LAD_INLINE_ __attribute__((unused, always_inline)) static inline

/* Every option struct starts with its own size, so that it can grow at the end, and with the call
 * site: "file\0line\0arguments as written", or NULL. */
#define LAD_OPTIONS_HEAD_ \
    size_t size;          \
    const char *site;

#endif
