/* Views of data that has been opened. They borrow whatever that holds. */
#ifndef LAD_VIEW_CUT_H
#define LAD_VIEW_CUT_H

#include "view/data.h"

/// Some cells of the first axes of an array.
typedef struct {
    ptrdiff_t start[LAD_MAX_AXES], count[LAD_MAX_AXES];
} lad_box;

/// The first n axes of a view: its axis k is the array's axis[k].
typedef struct {
    uint8_t n, axis[LAD_MAX_AXES];
} lad_axis_order;

lad_axis_order lad_natural_order(int ndim);

/// From the longest stride to the shortest.
lad_axis_order lad_memory_order(const lad_data *array, int ndim);

/// The same view again, which can be moved by itself.
lad_err lad_data_copy(lad_data *view, const lad_data *array, lad_arena *arena);

/// A box of the first `ndim` axes, which lies inside the array. Unless rows->data is NULL, it picks those of the box.
lad_err lad_data_cut(lad_data *view, const lad_data *array, int ndim, const lad_box *box, const lad_ints *rows,
                     lad_arena *arena);

/// Changes the order of a view's axes, which *order keeps track of.
void lad_data_reorder(lad_data *view, lad_axis_order *order, lad_axis_order wanted);

/// Whether they differ at most in their addresses.
bool lad_same_layout(const lad_data *a, const lad_data *b);

/// For two of the same layout.
bool lad_same_address(const lad_data *a, const lad_data *b);

/// Moves a view of the array `from` to the same cells of `to`, which has the same layout. The view may be `from`.
void lad_data_follow(lad_data *view, const lad_data *from, const lad_data *to);

#endif
