/* Transposes a matrix whose rows are dealt out in blocks, with one call and no copy loop. */
#include "example.h"

enum { M = 48, N = 80 }; // the rows that each rank has of the matrix, and of its transpose

/// `a` is this rank's M rows of the matrix, and `t` its N rows of the transpose.
/// Rank r gets a's r-th block of columns, and stores what arrives column by column.
static void transpose(MPI_Comm comm, const double *a, double *t) {
    const int ranks = lad_size(comm);
    lad_alltoall(comm, lad_permute(lad_array(a, M, ranks, N), 1, 0, 2), lad_transpose(lad_array(t, N, ranks * M)));
}

static double entry(int row, int column) { return row * 1e6 + column; }

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    MPI_Comm comm = MPI_COMM_WORLD;
    const int rank = lad_rank(comm), rows = lad_size(comm) * M, columns = lad_size(comm) * N;

    lad_vec(double) a = {0}, t = {0};
    for (int i = 0; i < M * columns; i++) lad_push(&a, entry(rank * M + i / columns, i % columns));
    lad_resize(&t, N * rows);

    transpose(comm, a.data, t.data);

    bool ok = true;
    for (int i = 0; i < N * rows; i++) ok &= t.data[i] == entry(i % rows, rank * N + i / rows);
    ok = lad_all(comm, ok);
    if (rank == 0) printf("%d x %d matrix: %s\n", rows, columns, ok ? "transposed" : "WRONG");
    lad_vec_free(&a);
    lad_vec_free(&t);
    return finish(ok);
}
