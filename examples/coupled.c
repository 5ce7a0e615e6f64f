/* Two codes that are coupled through an intercommunicator: an ocean on a third of the ranks, and the air above it on
 * the rest. Each divides the same line of cells in its own way. Run it on two ranks or more. */
#include "example.h"

#include <math.h>

enum { CELLS = 90, STEPS = 200 };

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    const int rank = lad_rank(MPI_COMM_WORLD), oceans = (lad_size(MPI_COMM_WORLD) + 2) / 3;
    const bool is_ocean = rank < oceans;
    if (lad_size(MPI_COMM_WORLD) < 2) return finish(complain("this takes two ranks or more"));
    MPI_Comm code, other;
    MPI_Comm_split(MPI_COMM_WORLD, is_ocean, rank, &code);
    MPI_Intercomm_create(code, 0, MPI_COMM_WORLD, is_ocean ? oceans : 0, 0, &other);

    // The ocean's first rank tells the air how strong the coupling is.
    double coupling = is_ocean ? 0.05 : 0;
    lad_bcast(other, &coupling, .root = !is_ocean ? 0 : rank == 0 ? MPI_ROOT : MPI_PROC_NULL);

    const lad_share_range own = lad_share(CELLS, lad_size(code), lad_rank(code));
    lad_vec(double) heat = {0}, theirs = {0};
    for (ptrdiff_t i = 0; i < own.count; i++) lad_push(&heat, is_ocean ? (double)(own.start + i) : 0);
    lad_plan surface = {0};
    lad_allgatherv(other, &heat, &theirs, .plan = &surface);
    lad_commit(other, &surface);
    for (int step = 0; step < STEPS; step++) {
        lad_execute(&surface);
        for (ptrdiff_t i = 0; i < own.count; i++)
            heat.data[i] += coupling * (theirs.data[own.start + i] - heat.data[i]);
    }

    // A sum on an intercommunicator is that of the other group.
    const double here = lad_exact_sum(code, &heat), there = lad_exact_sum(other, &heat);
    if (rank == 0) printf("after %d steps the ocean holds %.3f, and the air %.3f\n", STEPS, here, there);
    lad_plan_free(&surface);
    lad_vec_free(&heat);
    lad_vec_free(&theirs);
    MPI_Comm_free(&other);
    MPI_Comm_free(&code);
    return finish(fabs(here - there) < 1e-3 && fabs(here + there - CELLS * (CELLS - 1) / 2.0) < 1e-6);
}
