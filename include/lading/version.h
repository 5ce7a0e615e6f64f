/* Which Lading this is. See docs/install.md. */
#ifndef LADING_VERSION_H
#define LADING_VERSION_H

#include "detail/args.h"
#include "detail/config.h"

/* The version of these headers. CMakeLists.txt reads it from here. */
#define LAD_VERSION_MAJOR 0
#define LAD_VERSION_MINOR 2
#define LAD_VERSION_PATCH 0

/// One number that grows with every release, for tests such as `#if LAD_VERSION >= LAD_VERSION_OF(0, 1, 0)`.
#define LAD_VERSION_OF(major, minor, patch) (1000000 * (major) + 1000 * (minor) + (patch))
#define LAD_VERSION LAD_VERSION_OF(LAD_VERSION_MAJOR, LAD_VERSION_MINOR, LAD_VERSION_PATCH)
#define LAD_VERSION_STRING LAD_STR_(LAD_VERSION_MAJOR) "." LAD_STR_(LAD_VERSION_MINOR) "." LAD_STR_(LAD_VERSION_PATCH)

LAD_BEGIN_

/// Local, and legal at any time. LAD_VERSION and LAD_VERSION_STRING of the library that is running.
int lad_version(void);
const char *lad_version_string(void);

LAD_END_

#endif
