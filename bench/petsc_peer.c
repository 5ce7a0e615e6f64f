#include "peers.h"

#include <petscdmda.h>
#include <petscsf.h>

#define MUST(call) require((call) == 0, #call)

void start_petsc(void) { MUST(PetscInitializeNoArguments()); }
void end_petsc(void) { MUST(PetscFinalize()); }

typedef struct {
    DM grid;
    Vec local;
} halo;

static void run_halo(void *state) {
    const halo *h = state;
    DMLocalToLocalBegin(h->grid, h->local, INSERT_VALUES, h->local);
    DMLocalToLocalEnd(h->grid, h->local, INSERT_VALUES, h->local);
}

static void free_halo(void *state) {
    halo *h = state;
    MUST(VecResetArray(h->local) || VecDestroy(&h->local) || DMDestroy(&h->grid));
    free(h);
}

peer petsc_halo(int n, int width, double *local) {
    const int ranks = lad_size(MPI_COMM_WORLD);
    halo *h = filled(sizeof *h, 0);
    MUST(DMDACreate3d(PETSC_COMM_WORLD, DM_BOUNDARY_PERIODIC, DM_BOUNDARY_PERIODIC, DM_BOUNDARY_PERIODIC,
                      DMDA_STENCIL_STAR, n, n, ranks * n, 1, 1, ranks, 1, width, NULL, NULL, NULL, &h->grid));
    MUST(DMSetUp(h->grid) || DMCreateLocalVector(h->grid, &h->local) || VecPlaceArray(h->local, local));
    return (peer){run_halo, free_halo, h};
}

typedef struct {
    PetscSF forest;
    MPI_Datatype row;
    double *roots, *leaves;
} star;

static void broadcast(void *state) {
    const star *s = state;
    PetscSFBcastBegin(s->forest, s->row, s->roots, s->leaves, MPI_REPLACE);
    PetscSFBcastEnd(s->forest, s->row, s->roots, s->leaves, MPI_REPLACE);
}

static void reduce(void *state) {
    const star *s = state;
    PetscSFReduceBegin(s->forest, s->row, s->leaves, s->roots, MPI_SUM);
    PetscSFReduceEnd(s->forest, s->row, s->leaves, s->roots, MPI_SUM);
}

static void free_star(void *state) {
    star *s = state;
    MUST(PetscSFDestroy(&s->forest));
    if (s->row != MPI_DOUBLE) MPI_Type_free(&s->row);
    free(s);
}

peer petsc_forest(int owned, int ghosts, const int *ghost_ids, int components, double *rows, bool reverse) {
    star *s = malloc(sizeof *s);
    PetscLayout layout = NULL;
    require(s != NULL, "out of memory");
    *s = (star){NULL, MPI_DOUBLE, rows, rows ? rows + (ptrdiff_t)owned * components : NULL};
    if (components > 1) MUST(MPI_Type_contiguous(components, MPI_DOUBLE, &s->row) || MPI_Type_commit(&s->row));
    MUST(PetscLayoutCreateFromSizes(PETSC_COMM_WORLD, owned, PETSC_DECIDE, 1, &layout));
    MUST(PetscSFCreate(PETSC_COMM_WORLD, &s->forest));
    MUST(PetscSFSetGraphLayout(s->forest, layout, ghosts, NULL, PETSC_OWN_POINTER, ghost_ids));
    MUST(PetscSFSetUp(s->forest) || PetscLayoutDestroy(&layout));
    return (peer){reverse ? reduce : broadcast, free_star, s};
}
