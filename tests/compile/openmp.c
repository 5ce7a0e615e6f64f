/* The macros name no variable of their own that default(none) would ask for. */
#include <lading.h>

typedef struct {
    double mass;
    int id;
} body;
LAD_STRUCT(body, mass, id);

static const lad_op *const constant = LAD_MAX;

double in_a_region(MPI_Comm comm, MPI_Win win, lad_plan *plan);
double in_a_region(MPI_Comm comm, MPI_Win win, lad_plan *plan) {
    double x = 1, grid[4][4] = {{0}};
    body bodies[2] = {{0, 0}};
    lad_vec(int) ids = {0};
    lad_vec(char *) names = {0};
    const lad_op *op = constant;
#pragma omp parallel default(none) shared(comm, win, plan, x, grid, bodies, ids, names, op)
#pragma omp single
    {
        x = lad_sum(comm, x) + lad_max(comm, x) + lad_any(comm, x > 0);
        lad_push(&ids, 1);
        lad_allreduce(comm, grid, grid, LAD_MIN);
        lad_scan(comm, lad_value(1), &ids, op);
        lad_sendrecv(comm, lad_fields(bodies, id), 0, &ids, 0, .tag = 1);
        lad_send(comm, lad_raw(&x, 1, lad_type_of(double)), 0);
        lad_bcast(comm, lad_pick(grid, &ids));
        lad_bcast(comm, lad_object(&names));
        lad_accumulate(win, &x, 0, 0, LAD_REPLACE);
        lad_halo(comm, grid, .plan = plan);
        lad_wait(plan);
    }
    return x;
}
