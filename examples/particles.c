/* Particles drift through a periodic unit box. After each step they are dealt out along a space-filling curve, so that
 * every rank has a compact part of the box, and as much work as the others. */
#include "example.h"

#include <math.h>

enum { PARTICLES = 10000, STEPS = 10, CELL_BITS = 10, HIGHEST_COST = 8 };

typedef struct {
    double pos[3], vel[3];
    int64_t id;
    uint32_t cell; ///< its place on the curve
    float cost;
} particle;
LAD_STRUCT(particle, pos, vel, id, cell, cost);

static particle launch(int64_t id) {
    particle p = {.id = id};
    for (int k = 0; k < 3; k++) {
        const uint64_t bits = scramble((uint64_t)(3 * id + k));
        p.pos[k] = (double)(bits >> 44) / (1 << 20);
        p.vel[k] = (double)(bits >> 24 & 0xFFFF) / (1 << 20) - 1.0 / 32; // few bits, so that every sum is exact
    }
    return p;
}

static void drift(particle *p, int steps) {
    for (int k = 0; k < 3; k++) {
        const double x = p->pos[k] + steps * p->vel[k];
        p->pos[k] = x - floor(x);
    }
}

/// Morton's order: the bits of the three coordinates, interleaved.
static uint32_t cell_of(const particle *p) {
    uint32_t cell = 0;
    for (int bit = 1; bit <= CELL_BITS; bit++)
        for (int k = 0; k < 3; k++) cell = cell << 1 | ((uint32_t)(p->pos[k] * (1 << bit)) & 1);
    return cell;
}

/// Collective. Particles near the floor take more work.
static void rebalance(MPI_Comm comm, lad_vec(particle) *mine) {
    for (particle *p = mine->data; p < mine->data + mine->len; p++) {
        p->cell = cell_of(p);
        p->cost = p->pos[2] < 0.25 ? HIGHEST_COST : 1;
    }
    lad_sort_by(comm, mine, lad_fields(mine, cell, id));
    lad_balance_by(comm, mine, lad_fields(mine, cost));
}

/// Collective.
static bool is_balanced(MPI_Comm comm, const lad_vec(particle) *mine) {
    const double own = lad_exact_sum(MPI_COMM_SELF, lad_fields(mine, cost));
    return lad_all(comm,
                   fabs(own - lad_exact_sum(comm, lad_fields(mine, cost)) / lad_size(comm)) <= (double)HIGHEST_COST);
}

/// Collective. Whether every particle exists once, at the end of its path, and in its place on the curve.
static bool all_arrived(MPI_Comm comm, const lad_vec(particle) *mine) {
    int copies[PARTICLES] = {0};
    bool ok = true;
    uint32_t before = mine->len ? mine->data[mine->len - 1].cell : 0;
    lad_exscan(comm, &before, &before, LAD_MAX);
    for (size_t i = 0; i < mine->len; i++) {
        const particle *p = &mine->data[i];
        particle expected = launch(p->id);
        drift(&expected, STEPS);
        for (int k = 0; k < 3; k++) ok &= p->pos[k] == expected.pos[k];
        ok &= before <= cell_of(p);
        before = p->cell;
        copies[p->id]++;
    }
    lad_allreduce(comm, copies, copies, LAD_SUM);
    for (int id = 0; id < PARTICLES; id++) ok &= copies[id] == 1;
    return lad_all(comm, ok);
}

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    MPI_Comm comm = MPI_COMM_WORLD;
    const int rank = lad_rank(comm), ranks = lad_size(comm);

    lad_vec(particle) mine = {0};
    for (int id = rank; id < PARTICLES; id += ranks) lad_push(&mine, launch(id));
    for (int step = 0; step < STEPS; step++) {
        for (size_t i = 0; i < mine.len; i++) drift(&mine.data[i], 1);
        rebalance(comm, &mine);
    }

    const bool ok = all_arrived(comm, &mine) && is_balanced(comm, &mine);
    if (rank == 0) printf("%d particles after %d steps: %s\n", PARTICLES, STEPS, ok ? "all arrived" : "WRONG");
    lad_vec_free(&mine);
    return finish(ok);
}
