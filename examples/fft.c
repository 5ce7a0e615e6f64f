/* A 3-D Fourier transform over pencils. Each axis in turn lies whole on a rank, and is the fastest in memory.
 * Usage: fft [NZ NY NX]
 * The transforms along an axis are serial FFTW's where that is installed, and plain sums otherwise. */
#include "example.h"

#include <complex.h>
#include <math.h>
#include <string.h>

#ifdef WITH_FFTW
#include <fftw3.h>

/// Transforms `rows` rows of n numbers each, in place.
static void transform_rows(ptrdiff_t rows, int n, double complex *a) {
    fftw_plan plan = fftw_plan_many_dft(1, &n, (int)rows, a, NULL, 1, n, a, NULL, 1, n, FFTW_FORWARD, FFTW_ESTIMATE);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
}
#else
static void transform_rows(ptrdiff_t rows, int n, double complex *a) {
    double complex roots[n], row[n];
    for (int i = 0; i < n; i++) roots[i] = cexp(-2 * M_PI * i / n * (double complex)I);
    for (; rows--; a += n) {
        memcpy(row, a, sizeof row);
        for (int k = 0; k < n; k++) {
            a[k] = 0;
            for (int i = 0; i < n; i++) a[k] += row[i] * roots[i * k % n];
        }
    }
}
#endif

enum { Z, Y, X };

/// The array with one axis whole. The other two are cut among the ranks.
typedef struct {
    lad_grid grid;
    double complex *data;
} pencils;

static pencils make_pencils(MPI_Comm comm, const int *shape, int axis) {
    pencils p;
    lad_grid_create(comm, lad_span(shape, 3), &p.grid, .ranks = {axis == Z, axis == Y, axis == X});
    p.data = lad_grid_alloc(&p.grid, sizeof *p.data);
    return p;
}

static void transform(const pencils *p, int axis) {
    const ptrdiff_t *n = p->grid.count;
    transform_rows(n[Z] * n[Y] * n[X] / n[axis], (int)n[axis], p->data);
}

/// From x.data, which is stored [z][y][x], to z.data, which is stored [y][x][z].
static void transform_3d(MPI_Comm comm, const pencils *x, const pencils *y, const pencils *z) {
    const ptrdiff_t *ny = y->grid.count, *nz = z->grid.count;
    const lad_buf along_x = lad_on(&x->grid, x->data),
                  along_y = lad_on(&y->grid, lad_permute(lad_array(y->data, ny[Z], ny[X], ny[Y]), 0, 2, 1)),
                  along_z = lad_on(&z->grid, lad_permute(lad_array(z->data, nz[Y], nz[X], nz[Z]), 2, 0, 1));
    transform(x, X);
    lad_redistribute(comm, along_x, along_y);
    transform(y, Y);
    lad_redistribute(comm, along_y, along_z);
    transform(z, Z);
}

/* The input is one plane wave, so its transform is zero but for one peak. */

static const int wave[3] = {1, 2, 3};

static void set_wave(const lad_grid *g, double complex *a) {
    for (ptrdiff_t z = g->start[Z]; z < g->start[Z] + g->count[Z]; z++)
        for (ptrdiff_t y = g->start[Y]; y < g->start[Y] + g->count[Y]; y++)
            for (ptrdiff_t x = 0; x < g->shape[X]; x++) {
                const double turns = (double)(wave[Z] * z) / (double)g->shape[Z] +
                                     (double)(wave[Y] * y) / (double)g->shape[Y] +
                                     (double)(wave[X] * x) / (double)g->shape[X];
                *a++ = cexp(2 * M_PI * turns * (double complex)I);
            }
}

static double largest_error(const lad_grid *g, const double complex *a) {
    const double cells = (double)(g->shape[Z] * g->shape[Y] * g->shape[X]);
    double error = 0;
    for (ptrdiff_t y = g->start[Y]; y < g->start[Y] + g->count[Y]; y++)
        for (ptrdiff_t x = g->start[X]; x < g->start[X] + g->count[X]; x++)
            for (ptrdiff_t z = 0; z < g->shape[Z]; z++) {
                const bool is_peak =
                    z == wave[Z] % g->shape[Z] && y == wave[Y] % g->shape[Y] && x == wave[X] % g->shape[X];
                const double off = cabs(*a++ / cells - is_peak);
                if (!(off <= error)) error = off;
            }
    return error;
}

static bool read_shape(int argc, char **argv, int *shape) {
    for (int k = 0; k < 3 && argc == 4; k++) {
        char *end;
        const long n = strtol(argv[k + 1], &end, 10);
        if (*end || n < 1 || n > 4096) return false;
        shape[k] = (int)n;
    }
    return argc == 1 || argc == 4;
}

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    MPI_Comm comm = MPI_COMM_WORLD;
    int shape[3] = {30, 45, 52};
    if (!read_shape(argc, argv, shape))
        return finish(lad_rank(comm) || complain("usage: fft [NZ NY NX], each from 1 to 4096"));

    pencils p[3];
    for (int axis = 0; axis < 3; axis++) p[axis] = make_pencils(comm, shape, axis);
    set_wave(&p[X].grid, p[X].data);
    transform_3d(comm, &p[X], &p[Y], &p[Z]);
    const double error = lad_max(comm, largest_error(&p[Z].grid, p[Z].data));
    if (lad_rank(comm) == 0) printf("%d x %d x %d: the largest error is %.1e\n", shape[Z], shape[Y], shape[X], error);

    for (int axis = 0; axis < 3; axis++) {
        lad_grid_free(&p[axis].grid);
        free(p[axis].data);
    }
    return finish(error < 1e-12);
}
