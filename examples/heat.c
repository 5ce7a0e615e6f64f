/* Heat spreading over a plate that is divided among the ranks.
 * Usage: heat [--stop | --restart | --lose-a-rank FILE.npy] [IMAGE.ppm]
 * One line fills the ghost cells at every step, rows and columns alike, with no datatype and no pack loop. Another
 * saves the plate half way, and a third takes it up again on any number of ranks: in a later job, or after a rank has
 * died. */
#include "plate.h"

#include <signal.h>

static bool doomed; ///< this rank is to die in the second half

static void step(const lad_grid *g, double (*u)[g->local[1]], double (*next)[g->local[1]]) {
    for (ptrdiff_t y = 1; y <= g->count[0]; y++)
        for (ptrdiff_t x = 1; x <= g->count[1]; x++)
            next[y][x] = u[y][x] + 0.1 * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] - 4 * u[y][x]);
}

/// Either path may be NULL. It returns an error only where the communicator's handler does.
static lad_err advance(MPI_Comm comm, const char *restart, const char *stop, double (*plate)[COLUMNS]) {
    lad_grid g;
    lad_err err = lad_grid_create(comm, lad_shape(ROWS, COLUMNS), &g, .width = 1);
    if (err) return err;
    double(*u)[g.local[1]] = initial_cells(&g), (*next)[g.local[1]] = initial_cells(&g);
    if (restart) err = lad_load(comm, restart, lad_on(&g, u));

    for (int i = restart ? STEPS / 2 : 0; i < (stop ? STEPS / 2 : STEPS) && !err; i++) {
        if (doomed && i == STEPS * 3 / 4) (void)raise(SIGKILL);
        err = lad_halo(comm, lad_on(&g, u));
        step(&g, u, next);
        void *old = u;
        u = next;
        next = old;
    }

    if (stop && !err) err = lad_save(comm, stop, lad_on(&g, u));
    if (!err) err = lad_collect(comm, lad_on(&g, u), plate);
    lad_grid_free(&g);
    free(u);
    free(next);
    return err;
}

static void simulate(MPI_Comm comm, double (*plate)[COLUMNS]) { advance(comm, NULL, NULL, plate); }

/// Runs the second half until no rank dies in it. This needs ULFM: see docs/failures.md.
static bool outlive_a_rank(const char *path, double (*plate)[COLUMNS]) {
    MPI_Comm comm, survivors;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    lad_shrink(comm, &survivors); // which ends the job at once without ULFM
    MPI_Comm_free(&survivors);
    advance(comm, NULL, path, plate);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    doomed = lad_rank(comm) > 0 && lad_rank(comm) == lad_size(comm) - 1;
    for (;;) {
        const lad_err err = advance(comm, path, NULL, plate);
        if (err) lad_revoke(comm);
        lad_shrink(comm, &survivors);
        const bool all_alive = lad_size(survivors) == lad_size(comm);
        MPI_Comm_free(all_alive ? &survivors : &comm);
        if (all_alive) return MPI_Comm_free(&comm) == MPI_SUCCESS && !err;
        comm = survivors;
        if (lad_rank(comm) == 0) printf("A rank has died. %d ranks go on from %s\n", lad_size(comm), path);
    }
}

static int run(const char *option, const char *path, const char *image) {
    static double plate[ROWS][COLUMNS];
    const bool first = lad_rank(MPI_COMM_WORLD) == 0, stops = strcmp(option, "--stop") == 0;
    if (!*option || (path && (stops || strcmp(option, "--restart") == 0))) {
        advance(MPI_COMM_WORLD, stops ? NULL : path, stops ? path : NULL, plate);
    } else if (path && strcmp(option, "--lose-a-rank") == 0) {
        if (!outlive_a_rank(path, plate)) return EXIT_FAILURE;
    } else {
        if (first) fputs("Usage: heat [--stop | --restart | --lose-a-rank FILE.npy] [IMAGE.ppm]\n", stderr);
        return EXIT_FAILURE;
    }
    if (first && stops) printf("Stopped after %d steps. The plate is in %s\n", STEPS / 2, path);
    return first && !stops ? report(simulate, plate, image) : EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    const char *option = argc > 1 && argv[1][0] == '-' ? argv[1] : "";
    const int image = *option ? 3 : 1;
    const int status = run(option, *option ? argv[2] : NULL, argc > image ? argv[image] : "heat.ppm");
    lad_finalize();
    return status;
}
