/* Lading: typed MPI for C. The manual is in docs/. */
#ifndef LADING_H
#define LADING_H

#include "lading/collective.h"
#include "lading/core.h"
#include "lading/group.h"
#include "lading/interop.h"
#include "lading/p2p.h"
#include "lading/plan.h"
#include "lading/reduce.h"
#include "lading/runtime.h"
#include "lading/window.h"

#endif
