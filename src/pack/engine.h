/* The pack engine: moves any range of a buffer's packed form, in either direction.
 * It reads nothing outside the buffer's span, and writes no gap. */
#ifndef LAD_PACK_ENGINE_H
#define LAD_PACK_ENGINE_H

#include "pack/dataloop.h"

/* These take the host's data that lad_dataloop_prepare has seen, and a range inside it. move.h takes any data. */

/// The kernels chosen for some data, in one direction.
typedef struct lad_pack_plan lad_pack_plan;

/// Chooses the kernels once, for data that then changes only its address. *out is NULL if it needs none.
lad_err lad_engine_prepare(const lad_data *data, bool unpack, lad_arena *arena, const lad_pack_plan **out);

/// Without a plan, it chooses the kernels itself.
void lad_engine_move(const lad_data *data, const lad_pack_plan *plan, size_t offset, size_t size, char *packed,
                     bool unpack);

static inline void lad_engine_pack(const lad_data *data, size_t offset, size_t size, void *packed) {
    lad_engine_move(data, NULL, offset, size, packed, false);
}

static inline void lad_engine_unpack(const lad_data *data, size_t offset, size_t size, const void *packed) {
    lad_engine_move(data, NULL, offset, size, lad_address(packed, 0), true);
}

/// Packs each of `rows` equal rows after the others of its bucket, which begins at packed + start[bucket[row]].
/// A row whose bucket is negative is left out.
lad_err lad_pack_by_bucket(const lad_data *data, size_t rows, const int *bucket, const size_t *start, size_t nbuckets,
                           char *packed, lad_arena *arena);

/// The runs that data is made of; in a join, the shortest and the closest.
typedef struct {
    size_t length; ///< in bytes; 0 if they are found through an index list, or a body has several
    size_t step;   ///< from the start of one to that of the next
    bool transposes;
} lad_runs;

lad_runs lad_engine_runs(const lad_data *data);

/// A good number of bytes to move at a time, where the packed form should stay in the cache.
size_t lad_engine_chunk_size(const lad_data *data, bool unpack);

/// The kernel that would run, such as "avx2 transpose"; for a join, that of its largest member.
const char *lad_engine_kernel(const lad_data *data, bool unpack);

/// lad_data_open, then lad_space_attach and lad_dataloop_prepare.
lad_err lad_engine_open(lad_data *data, const lad_buf *b, unsigned use, lad_arg arg, lad_arena *arena);

#endif
