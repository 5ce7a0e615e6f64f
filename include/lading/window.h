/* One-sided calls on typed windows. They never stage, so MPI's own fence, lock and flush complete them.
 * See docs/windows.md. */
#ifndef LADING_WINDOW_H
#define LADING_WINDOW_H

#include "reduce.h"

LAD_BEGIN_

typedef struct lad_win_opts {
    LAD_OPTIONS_HEAD_
} lad_win_opts;

/// Collective. Opens b, an array of the same element type on every rank, to the others. Lengths may differ.
/// b must not move until the window is freed. The displacement unit is one byte.
lad_err lad_win_create(MPI_Comm comm, const lad_buf *b, MPI_Win *win, const lad_win_opts *opts);

/// Collective. The same for a window that the program made on `comm`; b starts at the window's base.
lad_err lad_win_adopt(MPI_Comm comm, const lad_buf *b, MPI_Win win, const lad_win_opts *opts);

/// Collective. The same on zeroed memory from MPI, which goes with the window. `pointer` is the address of a pointer,
/// and gets room for n elements or rows of `size` bytes each.
lad_err lad_win_allocate(MPI_Comm comm, ptrdiff_t n, size_t size, const lad_type *type, void *pointer, MPI_Win *win,
                         const lad_win_opts *opts);

/// Collective. MPI_Win_free does as well. Does nothing for MPI_WIN_NULL.
lad_err lad_win_free(MPI_Win *win);

/// Where in the target's window: from element `index` on; or, unless `view` is NULL, at the places that
/// `view` has in this rank's window.
typedef struct lad_place {
    ptrdiff_t index;
    const lad_buf *view;
} lad_place;

/* An access to MPI_PROC_NULL does nothing. MPI's pairs for LAD_MINLOC and LAD_MAXLOC are a float, double, long double,
 * short, int or long, and then an int. */

lad_err lad_put(MPI_Win win, const lad_buf *in, int rank, lad_place at, const lad_win_opts *opts);
lad_err lad_get(MPI_Win win, const lad_buf *out, int rank, lad_place at, const lad_win_opts *opts);
lad_err lad_accumulate(MPI_Win win, const lad_buf *in, int rank, lad_place at, const lad_op *op,
                       const lad_win_opts *opts);

/* In these, `out` gets what the target held before. */

/// lad_accumulate; with LAD_NONE as `in`, it only reads.
lad_err lad_get_accumulate(MPI_Win win, const lad_buf *in, const lad_buf *out, int rank, lad_place at, const lad_op *op,
                           const lad_win_opts *opts);
/// The same for one element.
lad_err lad_fetch_op(MPI_Win win, const lad_buf *in, const lad_buf *out, int rank, lad_place at, const lad_op *op,
                     const lad_win_opts *opts);
/// Writes one integer if the target equals `expected`.
lad_err lad_compare_swap(MPI_Win win, const lad_buf *in, const lad_buf *expected, const lad_buf *out, int rank,
                         lad_place at, const lad_win_opts *opts);

LAD_END_

#if LAD_MACROS_
#include "detail/window.h"

#define lad_win_create(...) LAD_WINDOW_(lad_win_create, #__VA_ARGS__, __VA_ARGS__)
#define lad_win_adopt(...) LAD_WINDOW_(lad_win_adopt, #__VA_ARGS__, __VA_ARGS__)
#define lad_win_allocate(...) LAD_WIN_ALLOCATE_(#__VA_ARGS__, __VA_ARGS__)
/// `at` is an integer or a view.
#define lad_put(...) LAD_ONE_SIDED_(lad_put, LAD_IN_, #__VA_ARGS__, __VA_ARGS__)
#define lad_get(...) LAD_ONE_SIDED_(lad_get, LAD_OUT_, #__VA_ARGS__, __VA_ARGS__)
#define lad_accumulate(...) LAD_ACCUMULATE_(#__VA_ARGS__, __VA_ARGS__)
#define lad_get_accumulate(...) LAD_FETCH_(lad_get_accumulate, #__VA_ARGS__, __VA_ARGS__)
#define lad_fetch_op(...) LAD_FETCH_(lad_fetch_op, #__VA_ARGS__, __VA_ARGS__)
#define lad_compare_swap(...) LAD_COMPARE_SWAP_(#__VA_ARGS__, __VA_ARGS__)
#endif

#endif
