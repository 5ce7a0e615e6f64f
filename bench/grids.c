/* Transposes, pencil changes and halos on a grid, against FFTW, PETSc, MPI's datatypes and packing by hand.
 * Usage: bench-grids [PARTS]   PARTS is like "tph". It runs on two ranks. */
#include "duel.h"

#include <complex.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define FOR(i, n) for (ptrdiff_t i = 0; i < (n); i++)

enum { RANKS = 2 };

static lad_grid from, to;

static void *array_on(const lad_grid *g, size_t cell_size) {
    FOR(k, g->ndim) cell_size *= (size_t)g->local[k];
    return filled(cell_size, 0);
}

static void free_all(void *in, void *out) {
    lad_grid_free(&from);
    lad_grid_free(&to);
    free(in);
    free(out);
}

/* A matrix, by rows and then by columns. */

static double *matrix, *transposed;

static void transpose(void *unused, lad_plan *plan) {
    (void)unused;
    lad_redistribute(WORLD, lad_on(&from, matrix),
                     lad_on(&to, lad_transpose(lad_array(transposed, to.count[1], to.count[0]))), .plan = plan);
}

static void reset_matrix(void *unused) {
    (void)unused;
    FOR(i, from.count[0] * from.count[1]) matrix[i] = (double)(from.start[0] * from.shape[1] + i), transposed[i] = -1;
}

static bool is_transposed(void *unused) {
    bool right = !unused;
    FOR(x, to.count[1])
    FOR(y, to.count[0]) right &= transposed[x * to.count[0] + y] == (double)(y * to.shape[1] + to.start[1] + x);
    return right;
}

static void race_transposes(void) {
    static const int shapes[][2] = {{128, 128}, {362, 362}, {512, 512}, {1000, 1000}, {2048, 2048}, {2896, 2896}};
    print_heading("transpose of doubles", "FFTW", "");
    for (const int(*n)[2] = shapes; n < shapes + sizeof shapes / sizeof *shapes; n++) {
        lad_grid_create(WORLD, *n, &from, .ranks = {0, 1});
        lad_grid_create(WORLD, *n, &to, .ranks = {1, 0});
        matrix = array_on(&from, sizeof *matrix), transposed = array_on(&to, sizeof *matrix);
        duel d = {NULL, transpose, reset_matrix, .is_right = is_transposed};
#ifdef WITH_PEERS
        d.rivals[0] = fftw_transposition((*n)[0], (*n)[1], matrix, transposed);
#endif
        fight(&d, "%d x %d, %d KiB", (*n)[0], (*n)[1], (*n)[0] * (*n)[1] / 128);
        free_all(matrix, transposed);
    }
    print_means();
}

/* From blocks of z to blocks of y. The output is stored [z][y][x] like the input, or [y][x][z]. */

typedef struct {
    bool permuted;
    double complex *in, *out, *sent, *arrived;
    ptrdiff_t steps[3]; ///< of the output
    MPI_Datatype types[2][RANKS];
    int counts[2][RANKS], places[2][RANKS];
} pencils;

static void change_pencils(void *context, lad_plan *plan) {
    const pencils *p = context;
    const ptrdiff_t *n = to.count;
    lad_redistribute(WORLD, lad_on(&from, p->in),
                     p->permuted ? lad_on(&to, lad_permute(lad_array(p->out, n[1], n[2], n[0]), 2, 0, 1))
                                 : lad_on(&to, p->out),
                     .plan = plan);
}

static void by_alltoallw(void *context) {
    const pencils *p = context;
    const int ones[RANKS] = {1, 1}, zeros[RANKS] = {0, 0};
    MPI_Alltoallw(p->in, ones, zeros, p->types[0], p->out, ones, zeros, p->types[1], WORLD);
}

/// What arrives is the whole output in the input's order, so it needs unpacking only to be permuted.
static void by_alltoallv(void *context) {
    enum { TILE = 16 };
    const pencils *p = context;
    const ptrdiff_t ny = from.shape[1], nx = from.shape[2], nz = to.count[0], plane = to.count[1] * nx;
    double complex *next = p->sent;
    FOR(r, RANKS) {
        const lad_share_range ys = lad_share(ny, RANKS, r);
        FOR(z, from.count[0]) {
            memcpy(next, p->in + (z * ny + ys.start) * nx, (size_t)(ys.count * nx) * sizeof *next);
            next += ys.count * nx;
        }
    }
    MPI_Alltoallv(p->sent, p->counts[0], p->places[0], MPI_C_DOUBLE_COMPLEX, p->permuted ? p->arrived : p->out,
                  p->counts[1], p->places[1], MPI_C_DOUBLE_COMPLEX, WORLD);
    for (ptrdiff_t first = 0; p->permuted && first < plane; first += TILE) FOR(z, nz)
    for (ptrdiff_t i = first; i < first + TILE && i < plane; i++) p->out[i * nz + z] = p->arrived[z * plane + i];
}

/// A box of complex numbers in row-major order, whose axes have these steps.
static MPI_Datatype box_type(ptrdiff_t first, const ptrdiff_t *count, const ptrdiff_t *steps) {
    const MPI_Aint item = sizeof(double complex);
    MPI_Datatype types[5] = {MPI_C_DOUBLE_COMPLEX};
    FOR(k, 3) MPI_Type_create_hvector((int)count[2 - k], 1, steps[2 - k] * item, types[k], &types[k + 1]);
    MPI_Type_create_hindexed_block(1, 1, (MPI_Aint[]){first * item}, types[3], &types[4]);
    MPI_Type_commit(&types[4]);
    FOR(k, 3) MPI_Type_free(&types[k + 1]);
    return types[4];
}

static void describe_blocks(pencils *p) {
    const ptrdiff_t nz = from.shape[0], ny = from.shape[1], nx = from.shape[2];
    p->steps[0] = p->permuted ? 1 : to.count[1] * nx;
    p->steps[2] = p->permuted ? nz : 1;
    p->steps[1] = nx * p->steps[2];
    FOR(r, RANKS) {
        const lad_share_range ys = lad_share(ny, RANKS, r), zs = lad_share(nz, RANKS, r);
        p->types[0][r] =
            box_type(ys.start * nx, (ptrdiff_t[]){from.count[0], ys.count, nx}, (ptrdiff_t[]){ny * nx, nx, 1});
        p->types[1][r] = box_type(zs.start * p->steps[0], (ptrdiff_t[]){zs.count, to.count[1], nx}, p->steps);
        p->counts[0][r] = (int)(from.count[0] * ys.count * nx), p->places[0][r] = (int)(from.count[0] * ys.start * nx);
        p->counts[1][r] = (int)(zs.count * to.count[1] * nx), p->places[1][r] = (int)(zs.start * to.count[1] * nx);
    }
}

static void free_types(void *context) { FOR(i, 2) FOR(r, RANKS) MPI_Type_free(&((pencils *)context)->types[i][r]); }

static void reset_pencils(void *context) {
    const pencils *p = context;
    const ptrdiff_t plane = from.shape[1] * from.shape[2];
    FOR(i, from.count[0] * plane) p->in[i] = (double)(from.start[0] * plane + i);
    FOR(i, to.count[0] * to.count[1] * to.count[2]) p->out[i] = -1;
}

static bool has_changed_pencils(void *context) {
    const pencils *p = context;
    bool right = true;
    FOR(z, to.count[0])
    FOR(y, to.count[1])
    FOR(x, to.count[2])
    right &= p->out[z * p->steps[0] + y * p->steps[1] + x * p->steps[2]] ==
             (double)((z * to.shape[1] + to.start[1] + y) * to.shape[2] + x);
    return right;
}

static void race_pencils(void) {
    static const int shapes[][3] = {{19, 21, 23}, {45, 51, 47}, {99, 101, 90}, {161, 155, 150}};
    print_heading("pencils of complex numbers", "Alltoallw", "by hand");
    FOR(i, 2 * (ptrdiff_t)(sizeof shapes / sizeof *shapes)) {
        const int *n = shapes[i / 2];
        lad_grid_create(WORLD, lad_span(n, 3), &from, .ranks = {0, 1, 1});
        lad_grid_create(WORLD, lad_span(n, 3), &to, .ranks = {1, 0, 1});
        const size_t item = sizeof(double complex);
        pencils p = {i % 2, array_on(&from, item), array_on(&to, item), array_on(&from, item),
                     .arrived = array_on(&to, item)};
        describe_blocks(&p);
        fight(&(duel){&p,
                      change_pencils,
                      reset_pencils,
                      has_changed_pencils,
                      {{by_alltoallw, free_types, &p}, {by_alltoallv, NULL, &p}}},
              "%d x %d x %d%s", n[0], n[1], n[2], p.permuted ? ", permuted" : "");
        free(p.sent);
        free(p.arrived);
        free_all(p.in, p.out);
    }
    print_means();
}

/* The six faces of a periodic block of doubles. */

static double *block, *faces;

static void halo(void *unused, lad_plan *plan) { (void)unused, lad_halo(WORLD, lad_on(&from, block), .plan = plan); }

/// Face 2 * axis is the lower one. The width is a constant wherever this is inlined.
__attribute__((always_inline)) static inline void move_face(int face, ptrdiff_t w, double *restrict packed,
                                                            bool ghosts) {
    const ptrdiff_t n = from.count[0], m = n + 2 * w;
    ptrdiff_t first[3] = {w, w, w};
    first[face / 2] = face % 2 ? n + (ghosts ? w : 0) : ghosts ? 0 : w;
    FOR(z, face / 2 == 0 ? w : n) FOR(y, face / 2 == 1 ? w : n) {
        double *restrict row = block + ((first[0] + z) * m + first[1] + y) * m + first[2];
        if (face / 2 == 2)
            FOR(x, w)(void)(ghosts ? (row[x] = *packed++) : (*packed++ = row[x]));
        else
            memcpy(ghosts ? row : packed, ghosts ? packed : row, (size_t)n * sizeof *row), packed += n;
    }
}

__attribute__((always_inline)) static inline void exchange_faces(ptrdiff_t w) {
    const int rank = lad_rank(WORLD), size = (int)(w * from.count[0] * from.count[0]);
    double(*buffers)[size] = (void *)faces;
    MPI_Request requests[12];
    for (int face = 0; face < 6; face++)
        MPI_Irecv(buffers[6 + face], size, MPI_DOUBLE, face < 2 ? !rank : rank, face ^ 1, WORLD, &requests[6 + face]);
    for (int face = 0; face < 6; face++) {
        move_face(face, w, buffers[face], false);
        MPI_Isend(buffers[face], size, MPI_DOUBLE, face < 2 ? !rank : rank, face, WORLD, &requests[face]);
    }
    MPI_Waitall(12, requests, (MPI_Status[12]){{0}});
    for (int face = 0; face < 6; face++) move_face(face, w, buffers[6 + face], true);
}

static void halo_by_hand(void *unused) { (void)unused, from.width[0] == 1 ? exchange_faces(1) : exchange_faces(3); }

/// Sets or checks every cell: its global index, or -1 if it is a ghost on more than `filled_axes`.
static bool visit_block(bool set, int filled_axes) {
    bool right = true;
    double *cell = block;
    FOR(z, from.local[0]) FOR(y, from.local[1]) FOR(x, from.local[2]) {
        const ptrdiff_t at[] = {z - from.width[0], y - from.width[1], x - from.width[2]};
        ptrdiff_t index = 0;
        int ghost_axes = 0;
        FOR(k, 3) {
            ghost_axes += at[k] < 0 || at[k] >= from.count[k];
            index = index * from.shape[k] + ((from.start[k] + at[k]) & (from.shape[k] - 1));
        }
        if (set) *cell = ghost_axes > filled_axes ? -1 : (double)index;
        right &= *cell++ == (double)index || ghost_axes > filled_axes;
    }
    return right;
}

static void reset_block(void *unused) { (void)unused, visit_block(true, 0); }
static bool has_ghosts(void *unused) { return (void)unused, visit_block(false, 1); }

static void race_halos(void) {
    print_heading("halo of doubles", "DMDA", "by hand");
    for (int n = 16; n <= 256; n *= 2) {
        for (int width = 1; width <= 3; width += 2) {
            lad_grid_create(WORLD, lad_shape(RANKS * n, n, n), &from, .width = width, .periodic = {true, true, true});
            block = array_on(&from, sizeof *block);
            faces = filled(12 * (size_t)(width * n * n) * sizeof *faces, 0);
            duel d = {NULL, halo, reset_block, has_ghosts, .rivals[1] = {halo_by_hand, NULL, NULL}};
#ifdef WITH_PEERS
            d.rivals[0] = petsc_halo(n, width, block);
#endif
            fight(&d, "%d^3, width %d", n, width);
            free_all(block, faces);
        }
    }
    print_means();
}

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    require(lad_size(WORLD) == RANKS, "run it on 2 ranks");
#ifdef WITH_PEERS
    start_fftw();
    start_petsc();
#endif
    if (argc < 2 || strchr(argv[1], 't')) race_transposes();
    if (argc < 2 || strchr(argv[1], 'p')) race_pencils();
    if (argc < 2 || strchr(argv[1], 'h')) race_halos();
#ifdef WITH_PEERS
    end_petsc();
#endif
    return lad_finalize();
}
