#include <lading.h>

#include <stdio.h>

typedef struct {
    int rank;
    double value;
} reading;
LAD_STRUCT(reading, rank, value);

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    const int rank = lad_rank(MPI_COMM_WORLD);
    const reading mine = {rank, rank + 0.5};
    lad_vec(reading) all = {0};
    lad_gather(MPI_COMM_WORLD, &mine, &all);
    if (all.len) {
        const reading *last = &all.data[all.len - 1];
        printf("gathered %zu readings, the last %g from rank %d\n", all.len, last->value, last->rank);
    }
    lad_vec_free(&all);
    lad_finalize();
    return 0;
}
