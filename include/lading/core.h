/* The part of Lading that needs no MPI: types, vectors, buffers, packing and objects. Link with lading::core. */
#ifndef LADING_CORE_H
#define LADING_CORE_H

/* See lading.h. */
#if !defined(__clang__) && !defined(LAD_TRACE_MACROS_) && __INCLUDE_LEVEL__
#pragma GCC system_header
#endif

#include "type.h"

#include "buffer.h"
#include "device.h"
#include "error.h"
#include "object.h"
#include "pack.h"
#include "vec.h"
#include "version.h"

#endif
