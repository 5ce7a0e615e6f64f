/* Local arrays in seeded random layouts, whose cells hold numbers that the tests can work out. */
#ifndef TESTS_DIST_ARRAYS_H
#define TESTS_DIST_ARRAYS_H

#include "support/job.h"

/// All are made of longs. The last three move two of them in each cell.
typedef enum { NUMBERS, COMPONENTS, PADDED, FIELDS, CELL_KINDS } cell_kind;

enum { UNTOUCHED = -7 };

typedef struct {
    cell_kind kind;
    int ndim;
    size_t cells, words; ///< the second counts the longs of a cell, those that never move included
    ptrdiff_t shape[LAD_MAX_AXES], steps[LAD_MAX_AXES];
    long *memory;
} array;

/// Its axes lie in memory in a random order, and it is UNTOUCHED. If `kind` is not NUMBERS, it may become another such.
array random_array(uint64_t *seed, int ndim, const ptrdiff_t *shape, cell_kind kind);
void free_array(array *a);
lad_buf view_of(const array *a);

/// Cells are numbered in row-major order.
void coordinates_of(const array *a, size_t cell, ptrdiff_t *at);
void set_cell(const array *a, size_t cell, long value);

/// Also checks that the words which never move are untouched.
bool cell_holds(const array *a, size_t cell, long value);

/// MPICH spins while it waits, so a collective takes milliseconds once there are more ranks than cores.
size_t trials(size_t usual);

/// Commits, runs and frees a plan, unless it is NULL.
void run_once(lad_plan *plan);

#endif
