/* Copying from one strided view straight to another of the same shape, with nothing packed in between. */
#ifndef LAD_PACK_COPY_H
#define LAD_PACK_COPY_H

#include "view/data.h"

typedef struct {
    size_t n;
    ptrdiff_t from, to;
} lad_copy_loop;

typedef struct {
    size_t run; ///< bytes that are neighbours on both sides
    bool transposes;
    int nloops;
    lad_copy_loop loop[LAD_MAX_AXES]; ///< innermost first; the first two are a kernel's
} lad_direct_copy;

/// Returns false unless both are the host's, with the same axes, no pick, and elements without gaps.
bool lad_plan_direct_copy(const lad_data *from, const lad_data *to, lad_direct_copy *plan);

/// The two must not overlap.
void lad_copy_directly(const lad_direct_copy *plan, const lad_data *from, const lad_data *to);

#endif
