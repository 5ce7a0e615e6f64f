/* Random views, and a naive account of their bytes that owes nothing to the library. */
#ifndef TESTS_CORE_VIEWS_H
#define TESTS_CORE_VIEWS_H

#include <lading/core.h>

enum { MOST_AXES = 5, MOST_ROWS = 1024, MOST_PACKED = 1 << 16, MOST_SPAN = 1 << 20 };

/// A C type, or some of its fields, as runs of bytes in the order that they travel.
typedef struct {
    const lad_type *type;
    const char *fields;
    size_t size;
    struct {
        size_t offset, size;
    } runs[3];
} element;

typedef struct {
    element element;
    size_t ndim, shape[MOST_AXES];
    ptrdiff_t strides[MOST_AXES];
    bool repeats; ///< some elements may coincide, so it is for input only

    const lad_type *index_type; ///< NULL without a pick
    size_t pick_axis, rows, index_step, indices[MOST_ROWS];
    _Alignas(16) unsigned char index_memory[MOST_ROWS * 2 * 16];

    size_t size, span;         ///< of the packed form; from the lowest byte to the highest
    ptrdiff_t origin;          ///< of the first element before any pick, counted from the lowest byte
    ptrdiff_t at[MOST_PACKED]; ///< of each packed byte, counted likewise
} view;

void draw_view(uint64_t *seed, view *v, bool may_repeat);

/// Keeps the element and the count, and draws another order of the axes and another place for each element.
void redraw_layout(uint64_t *seed, view *v, bool may_repeat);

/// The view as a buffer whose lowest byte is at `memory`.
lad_buf view_at(const view *v, unsigned char *memory);

void draw_bytes(uint64_t *seed, unsigned char *bytes, size_t size);

#endif
