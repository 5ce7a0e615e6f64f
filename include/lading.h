/* Lading: typed MPI for C. The manual is in docs/. */
#ifndef LADING_H
#define LADING_H

/* GCC then reports an error on the program's line, without a note for every macro behind it. */
#if !defined(__clang__) && !defined(LAD_TRACE_MACROS_) && __INCLUDE_LEVEL__
#pragma GCC system_header
#endif

#include "lading/core.h"

#include "lading/collective.h"
#include "lading/distributed.h"
#include "lading/exact.h"
#include "lading/file.h"
#include "lading/grid.h"
#include "lading/group.h"
#include "lading/index_map.h"
#include "lading/interop.h"
#include "lading/p2p.h"
#include "lading/plan.h"
#include "lading/reduce.h"
#include "lading/runtime.h"
#include "lading/sort.h"
#include "lading/window.h"

#endif
