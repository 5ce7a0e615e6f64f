/* Packing rows into buckets: the moving half of a counting sort. */
#include "pack/move.h"

#include <string.h>

LAD_ALWAYS_INLINE void copy_rows_of_size(const char *rows, size_t n, size_t size, const int *bucket, char **next) {
    for (size_t i = 0; i < n; i++, rows += size) {
        if (bucket[i] < 0) continue;
        char *to = next[bucket[i]];
        next[bucket[i]] = to + size;
        lad_copy_row(to, rows, size);
    }
}

static void copy_rows(const char *rows, size_t n, size_t size, const int *bucket, char **next) {
    switch (size) {
    case 4: copy_rows_of_size(rows, n, 4, bucket, next); break;
    case 8: copy_rows_of_size(rows, n, 8, bucket, next); break;
    case 12: copy_rows_of_size(rows, n, 12, bucket, next); break;
    case 16: copy_rows_of_size(rows, n, 16, bucket, next); break;
    default: copy_rows_of_size(rows, n, size, bucket, next); break;
    }
}

lad_err lad_pack_by_bucket(const lad_data *data, size_t rows, const int *bucket, const size_t *start, size_t nbuckets,
                           char *packed, lad_arena *arena) {
    if (!data->size) return LAD_OK;
    char **next = lad_arena_alloc(arena, nbuckets, sizeof *next);
    LAD_GOT(next);
    for (size_t b = 0; b < nbuckets; b++) next[b] = packed + start[b];
    const size_t size = data->size / rows;
    if (data->dense) {
        copy_rows(lad_data_start(data), rows, size, bucket, next);
        return LAD_OK;
    }
    const size_t batch =
        lad_min_size(rows, lad_engine_chunk_size(data, false) / size + 1); // packed first, a chunk at a time
    char *between = lad_arena_alloc(arena, batch, size);
    LAD_GOT(between);
    for (size_t done = 0; done < rows; done += batch) {
        const size_t n = lad_min_size(batch, rows - done);
        LAD_TRY(lad_pack_to_host(data, done * size, n * size, between));
        copy_rows(between, n, size, bucket + done, next);
    }
    return LAD_OK;
}
