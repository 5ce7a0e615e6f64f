/* Heat spreading over a plate that is divided among a 2-D grid of ranks.
 * Usage: heat [IMAGE.ppm]
 * One plan fills the ghost cells at every step, rows and columns alike, with no datatype and no pack loop. */
#include "plate.h"

static void step(int rows, int columns, double (*u)[columns + 2], double (*next)[columns + 2]) {
    for (int y = 1; y <= rows; y++)
        for (int x = 1; x <= columns; x++)
            next[y][x] = u[y][x] + 0.1 * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] - 4 * u[y][x]);
}

static void simulate(MPI_Comm grid, double (*plate)[COLUMNS]) {
    const patch p = patch_of(grid);
    double(*u)[p.columns + 2] = initial_cells(p), (*next)[p.columns + 2] = initial_cells(p);

    lad_plan halo = {0};
    lad_halo(grid, lad_span(u, p.rows + 2), .plan = &halo);
    lad_commit(grid, &halo);
    for (int i = 0; i < STEPS; i++) {
        lad_execute(&halo);
        step(p.rows, p.columns, u, next);
        lad_rebind(&halo, u, next);
        void *old = u;
        u = next;
        next = old;
    }
    lad_plan_free(&halo);

    collect(grid, p, lad_span(u, p.rows + 2), plate);
    free(u);
    free(next);
}

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    const int status = run(simulate, argc > 1 ? argv[1] : "heat.ppm");
    lad_finalize();
    return status;
}
