/* Conjugate gradients for a sparse, symmetric and positive definite matrix.
 * Usage: cg [MATRIX.mtx]
 * Without a file, it assembles a finite-element problem on an irregular mesh of triangles. Each entry goes to the
 * owner of its row, and the index map brings that rank the x that it needs. A row's terms are then added in one order,
 * and the dot products are exact, so every bit is the same on any number of ranks. */
#include "matrix_market.h"

enum { SIDE = 40, NODES = (SIDE + 1) * (SIDE + 1) };

typedef struct {
    int64_t id;
    double x, y;
} node;

/// A lattice that is shaken, and numbered out of order.
static node node_at(int i, int k) {
    const int place = i * (SIDE + 1) + k;
    const uint64_t noise = scramble((uint64_t)place);
    return (node){place * 37 % NODES, i + (double)(noise % 100) / 300, k + (double)(noise / 100 % 100) / 300};
}

/// The linear element's part of u - div grad u.
static void add_triangle(lad_vec(entry) *entries, const node *p) {
    const double area = fabs((p[1].x - p[0].x) * (p[2].y - p[0].y) - (p[2].x - p[0].x) * (p[1].y - p[0].y)) / 2;
    for (int a = 0; a < 3; a++) {
        for (int b = 0; b < 3; b++) {
            const node a1 = p[(a + 1) % 3], a2 = p[(a + 2) % 3], b1 = p[(b + 1) % 3], b2 = p[(b + 2) % 3];
            const double stiffness = ((a2.x - a1.x) * (b2.x - b1.x) + (a2.y - a1.y) * (b2.y - b1.y)) / (4 * area);
            lad_push(entries, {p[a].id, p[b].id, stiffness + area / (a == b ? 6 : 12)});
        }
    }
}

static int64_t assemble(MPI_Comm comm, lad_vec(entry) *entries) {
    const lad_share_range cells = lad_share(SIDE * SIDE, lad_size(comm), lad_rank(comm));
    for (int cell = (int)cells.start; cell < cells.start + cells.count; cell++) {
        const int i = cell / SIDE, k = cell % SIDE, turn = (int)(scramble((uint64_t)cell) >> 63);
        const node ring[] = {node_at(i, k), node_at(i + 1, k), node_at(i + 1, k + 1), node_at(i, k + 1), node_at(i, k)};
        add_triangle(entries, ring + turn);
        add_triangle(entries, (node[]){ring[turn + 2], ring[turn + 3], ring[turn]});
    }
    return NODES;
}

static int64_t read_on_one_rank(MPI_Comm comm, const char *path, lad_vec(entry) *entries) {
    int64_t n = lad_rank(comm) == 0 ? read_matrix(path, entries) : 0;
    lad_bcast(comm, &n);
    return n;
}

/// Returns the number of rows that this rank owns. Their entries keep the order that they had.
static ptrdiff_t deal_out(MPI_Comm comm, int64_t n, lad_vec(entry) *entries) {
    const int64_t each = (n - 1) / lad_size(comm) + 1, left = n - each * lad_rank(comm);
    lad_vec(int) owners = {0};
    for (size_t i = 0; i < entries->len; i++) lad_push(&owners, (int)(entries->data[i].row / each));
    lad_shuffle(comm, entries, &owners, entries);
    lad_vec_free(&owners);
    return left < 0 ? 0 : left < each ? left : each;
}

typedef struct {
    MPI_Comm comm;
    lad_index_map map;
    lad_vec(entry) entries; ///< with local indices
} matrix;

static void multiply(const matrix *a, double *x, double *y) {
    lad_halo(a->comm, lad_on(&a->map, x));
    memset(y, 0, (size_t)a->map.owned * sizeof *y);
    for (const entry *e = a->entries.data; e < a->entries.data + a->entries.len; e++)
        y[e->row] += e->value * x[e->column];
}

static double dot(const matrix *a, const double *x, const double *y) {
    return lad_exact_dot(a->comm, lad_on(&a->map, x), lad_on(&a->map, y));
}

/// x starts as zero, and r as the right-hand side. Returns the number of steps, or -1.
static long solve(const matrix *a, double *x, double *r, double *p, double *q) {
    const ptrdiff_t n = a->map.owned;
    const double start = dot(a, r, r);
    memcpy(p, r, (size_t)n * sizeof *p);
    double rr = start;
    for (long step = 0; step < 100 + 20 * a->map.total; step++) {
        if (rr <= 1e-26 * start) return step;
        multiply(a, p, q);
        const double curvature = dot(a, p, q), before = rr;
        if (!(curvature > 0)) break;
        for (ptrdiff_t i = 0; i < n; i++) x[i] += rr / curvature * p[i], r[i] -= rr / curvature * q[i];
        rr = dot(a, r, r);
        for (ptrdiff_t i = 0; i < n; i++) p[i] = r[i] + rr / before * p[i];
    }
    return -1;
}

static double answer_at(int64_t id) { return (double)(1 + id % 7); }

/// Makes the right-hand side from a known answer, and finds that again.
static bool solve_and_check(const matrix *a) {
    const size_t n = (size_t)(a->map.owned + a->map.ghosts);
    double *x = calloc(4 * n + 1, sizeof *x), *r = x + n, *p = r + n, *q = p + n, error = 0;
    if (!x) abort();
    for (ptrdiff_t i = 0; i < a->map.owned; i++) p[i] = answer_at(a->map.first + i);
    multiply(a, p, r);
    const long steps = solve(a, x, r, p, q);
    for (ptrdiff_t i = 0; i < a->map.owned; i++) error = fmax(error, fabs(x[i] - answer_at(a->map.first + i)));
    error = lad_max(a->comm, error);
    const double residual = sqrt(dot(a, r, r));
    const size_t entries = lad_sum(a->comm, a->entries.len);
    free(x);
    if (lad_rank(a->comm) != 0) return true;
    if (steps < 0) return complain("no convergence: the matrix must be symmetric and positive definite");
    if (error > 1e-4) return complain("the answer is off by %.1e: the matrix is singular, or nearly so", error);
    return printf("%td unknowns, %zu entries: solved\nresidual %a after %ld steps\n", a->map.total, entries, residual,
                  steps) > 0;
}

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    matrix a = {.comm = MPI_COMM_WORLD};
    const int64_t n = argc > 1 ? read_on_one_rank(a.comm, argv[1], &a.entries) : assemble(a.comm, &a.entries);
    bool ok = n > 0;
    if (ok) {
        const ptrdiff_t rows = deal_out(a.comm, n, &a.entries);
        lad_index_map_create(a.comm, rows, lad_fields(&a.entries, row, column), &a.map);
        lad_localize(&a.map, lad_fields(&a.entries, row, column));
        ok = solve_and_check(&a);
    }
    lad_index_map_free(&a.map);
    lad_vec_free(&a.entries);
    return finish(ok);
}
