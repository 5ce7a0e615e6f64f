/* The peer of lad_sort: a sample sort on plain MPI. */
#ifndef BENCH_SAMPLE_SORT_H
#define BENCH_SAMPLE_SORT_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    uint64_t key, payload[3];
} record;

/* Collective. They replace the rows, which are from malloc. The local sort is std::sort, unless `by_qsort`. */
void sample_sort_keys(MPI_Comm comm, uint64_t **rows, size_t *n, bool by_qsort);
void sample_sort_records(MPI_Comm comm, record **rows, size_t *n, bool by_qsort);

#ifdef __cplusplus
}
#endif

#endif
