/* The heat example's kernel, on the simulator. */
#include "device/simulator.h"
#include "step.h"

typedef struct {
    int rows, columns;
    const double *u;
    double *next;
} step;

static void run_step(void *arguments) {
    const step *s = arguments;
    const double *u = sim_open(s->u);
    double *next = sim_open(s->next);
    for (int y = 0; y < s->rows; y++)
        for (int x = 0; x < s->columns; x++) update_cell(y, x, s->columns, u, next);
}

cudaError_t launch_step(int rows, int columns, const double *u, double *next, cudaStream_t stream) {
    sim_enqueue((lad_device_queue){sim_place(u), stream}, run_step, &(step){rows, columns, u, next}, sizeof(step));
    return cudaSuccess;
}
