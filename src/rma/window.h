/* Typed windows: every rank knows every rank's length, so accesses are checked without communication. */
#ifndef LAD_RMA_WINDOW_H
#define LAD_RMA_WINDOW_H

#include "bridge/library.h"
#include "view/data.h"

/// What each rank tells the others.
typedef struct {
    uint64_t count, disp_unit, layout;
    uint64_t lead; ///< bytes from the base that MPI counts from to the first element
} lad_window_part;

/// An attribute of the MPI_Win.
typedef struct {
    char *base;
    lad_node *element;
    int size;
    bool emulated; ///< see lad_remote_is_emulated; lad_remote_allocate makes no such window
    lad_window_part ranks[];
} lad_window;

lad_err lad_window_of(MPI_Win win, const lad_window **out);

lad_err lad_check_on_host(const lad_data *data);

#endif
