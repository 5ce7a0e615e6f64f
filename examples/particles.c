/* Particles drift through a periodic unit box. Each rank owns a slab of it, and hands on those that leave. */
#include "example.h"

#include <math.h>

enum { PARTICLES = 10000, STEPS = 10 };

typedef struct {
    double pos[3], vel[3];
    int64_t id;
} particle;
LAD_STRUCT(particle, pos, vel, id);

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

static int owner(const particle *p, int ranks) { return (int)(p->pos[0] * ranks); }

/// Collective. Sparse, so each rank talks only to the ranks that its particles go to.
static void migrate(MPI_Comm comm, lad_vec(particle) *mine) {
    const int ranks = lad_size(comm);
    lad_vec(int) owners = {0};
    for (size_t i = 0; i < mine->len; i++) lad_push(&owners, owner(&mine->data[i], ranks));
    lad_shuffle(comm, mine, &owners, mine, .sparse = true);
    lad_vec_free(&owners);
}

/// Collective. Whether every particle exists once, at the end of its path, and on its owner.
static bool all_arrived(MPI_Comm comm, const lad_vec(particle) *mine) {
    int copies[PARTICLES] = {0};
    bool ok = true;
    for (size_t i = 0; i < mine->len; i++) {
        const particle *p = &mine->data[i];
        particle expected = launch(p->id);
        drift(&expected, STEPS);
        for (int k = 0; k < 3; k++) ok &= p->pos[k] == expected.pos[k];
        ok &= owner(p, lad_size(comm)) == lad_rank(comm);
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
        migrate(comm, &mine);
    }

    const bool ok = all_arrived(comm, &mine);
    if (rank == 0) printf("%d particles after %d steps: %s\n", PARTICLES, STEPS, ok ? "all arrived" : "WRONG");
    lad_vec_free(&mine);
    return finish(ok);
}
