#include "arrays.h"

#include <stdlib.h>

typedef struct {
    long first, gap, second;
} padded;
LAD_STRUCT(padded, first, LAD_SKIP(gap), second);

typedef struct {
    long first, gap, second;
} triple;
LAD_STRUCT(triple, first, gap, second);

array random_array(uint64_t *seed, int ndim, const ptrdiff_t *shape, cell_kind kind) {
    if (kind != NUMBERS) kind = (cell_kind)(ndim < LAD_MAX_AXES ? COMPONENTS + draw(seed, 3) : PADDED + draw(seed, 2));
    array a = {kind, ndim, .cells = 1, .words = kind == NUMBERS ? 1 : kind == COMPONENTS ? 2 : 3};
    int order[LAD_MAX_AXES] = {0};
    const bool row_major = draw(seed, 2);
    for (int k = 0; k < ndim; k++) {
        const size_t place = row_major ? (size_t)k : draw(seed, (size_t)k + 1);
        order[k] = order[place];
        order[place] = k;
    }
    for (int k = ndim; k-- > 0;) {
        a.shape[order[k]] = shape[order[k]];
        a.steps[order[k]] = (ptrdiff_t)(a.cells * a.words * sizeof(long));
        a.cells *= (size_t)shape[order[k]];
    }
    a.memory = malloc((a.cells * a.words + 1) * sizeof(long));
    if (!a.memory) abort();
    for (size_t i = 0; i < a.cells * a.words; i++) a.memory[i] = UNTOUCHED;
    return a;
}

void free_array(array *a) { free(a->memory); }

lad_buf view_of(const array *a) {
    switch (a->kind) {
    case NUMBERS: return lad_strided(a->memory, a->ndim, a->shape, a->steps);
    case COMPONENTS: return lad_strided((long(*)[2])a->memory, a->ndim, a->shape, a->steps);
    case PADDED: return lad_strided((padded *)a->memory, a->ndim, a->shape, a->steps);
    default: return lad_fields(lad_strided((triple *)a->memory, a->ndim, a->shape, a->steps), first, second);
    }
}

void coordinates_of(const array *a, size_t cell, ptrdiff_t *at) {
    for (int k = a->ndim; k-- > 0; cell /= (size_t)a->shape[k]) at[k] = (ptrdiff_t)(cell % (size_t)a->shape[k]);
}

static long *words_of(const array *a, size_t cell) {
    ptrdiff_t at[LAD_MAX_AXES], offset = 0;
    coordinates_of(a, cell, at);
    for (int k = 0; k < a->ndim; k++) offset += at[k] * a->steps[k];
    return a->memory + offset / (ptrdiff_t)sizeof(long);
}

/// The second word is twice the first, which a sum, a maximum and an exclusive or all keep.
void set_cell(const array *a, size_t cell, long value) {
    long *words = words_of(a, cell);
    words[a->words - 1] = 2 * value;
    words[0] = value;
}

bool cell_holds(const array *a, size_t cell, long value) {
    const long *words = words_of(a, cell);
    return words[0] == value && (a->words < 2 || words[a->words - 1] == (value == UNTOUCHED ? value : 2 * value)) &&
           (a->words < 3 || words[1] == UNTOUCHED);
}

size_t trials(size_t usual) {
#ifndef OPEN_MPI
    if (size > 2) usual = 1 + usual / 20 / (size_t)size;
#endif
    return test_number("trials", usual);
}

void run_once(lad_plan *plan) {
    if (!plan) return;
    CHECK_OK(lad_commit(comm, plan));
    CHECK_OK(lad_execute(plan));
    CHECK_OK(lad_plan_free(plan));
}
