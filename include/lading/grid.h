/* Grids: an array of up to 8 axes, of which each rank owns one block. See docs/grids.md. */
#ifndef LADING_GRID_H
#define LADING_GRID_H

#include "distributed.h"

LAD_BEGIN_

/// The members are read-only, and have a number for each of `ndim` axes. The struct may be copied, but is freed once.
typedef struct lad_grid {
    struct lad_distribution *state;
    int ndim;
    ptrdiff_t shape[LAD_MAX_AXES];                      ///< of the global array
    ptrdiff_t start[LAD_MAX_AXES], count[LAD_MAX_AXES]; ///< this rank's block
    ptrdiff_t width[LAD_MAX_AXES];                      ///< ghost layers on each side
    ptrdiff_t local[LAD_MAX_AXES];                      ///< count + 2 * width
    int ranks[LAD_MAX_AXES];                            ///< blocks along the axis
    bool periodic[LAD_MAX_AXES];
    uintptr_t spare_[16];
} lad_grid;

typedef struct lad_grid_opts {
    LAD_OPTIONS_HEAD_
    ptrdiff_t width;                ///< ghost layers on every axis
    ptrdiff_t widths[LAD_MAX_AXES]; ///< or one number for each
    bool periodic[LAD_MAX_AXES];
    int ranks[LAD_MAX_AXES]; ///< blocks along each axis; 0 leaves the choice to Lading
} lad_grid_opts;

/// A list of up to LAD_MAX_AXES integers, which it copies.
lad_buf lad_shape(size_t n, const ptrdiff_t *lengths);

/* These two are collective. They fail on all ranks or on none, and then zero *grid. */

/// Divides an array of this shape evenly: each axis as lad_share does. A rank that gets nothing still has its ghosts.
lad_err lad_grid_create(MPI_Comm comm, const lad_buf *shape, lad_grid *grid, const lad_grid_opts *opts);

/// Takes each rank's own block. Together they must tile an array that starts at 0. `ranks` then counts the different
/// starts. Such a grid keeps 128 bytes for every rank, and its set-up and lad_grid_owner go through them all.
lad_err lad_grid_adopt(MPI_Comm comm, const lad_buf *start, const lad_buf *count, lad_grid *grid,
                       const lad_grid_opts *opts);

/// Collective. Zeroes *grid, which may be zeroed already.
lad_err lad_grid_free(lad_grid *grid);

/* These two are local. `site` is as in LAD_OPTIONS_HEAD_. */

/// A local array with its ghosts, zeroed and aligned to 64 bytes, for free(); or NULL after a failure.
void *lad_grid_alloc(const lad_grid *grid, ptrdiff_t cell_size, const char *site);

/// The rank that owns a cell, which is wrapped on periodic axes; or MPI_PROC_NULL.
int lad_grid_owner(const lad_grid *grid, size_t ndim, const ptrdiff_t *cell, const char *site);

LAD_END_

#if LAD_MACROS_
#define lad_shape(...) LAD_FORM_((lad_shape)(LAD_INT_LIST_(__VA_ARGS__)))
#define lad_grid_create(...) LAD_GRID_CREATE_(#__VA_ARGS__, __VA_ARGS__)
#define LAD_GRID_CREATE_(text, comm, shape, ...)                    \
    (lad_grid_create)(comm, LAD_IN_(shape), LAD_LAST_(__VA_ARGS__), \
                      LAD_BRACED_OPTIONS_(lad_grid_opts, text, __VA_ARGS__))
#define lad_grid_adopt(...) LAD_GRID_ADOPT_(#__VA_ARGS__, __VA_ARGS__)
#define LAD_GRID_ADOPT_(text, comm, start, count, ...)                             \
    (lad_grid_adopt)(comm, LAD_IN_(start), LAD_IN_(count), LAD_LAST_(__VA_ARGS__), \
                     LAD_BRACED_OPTIONS_(lad_grid_opts, text, __VA_ARGS__))
#define lad_grid_alloc(grid, cell_size) (lad_grid_alloc)(grid, LAD_INT_(cell_size), LAD_SITE_(""))
#define lad_grid_owner(grid, ...) (lad_grid_owner)(grid, LAD_INT_LIST_(__VA_ARGS__), LAD_SITE_(""))
#endif

#endif
