/* Index maps: rows that are owned and mirrored by global id. See docs/index-maps.md. */
#ifndef LADING_INDEX_MAP_H
#define LADING_INDEX_MAP_H

#include "distributed.h"

LAD_BEGIN_

/// A local array has the owned rows, and then the ghosts. The members are read-only. The struct may be copied, but is
/// freed once.
typedef struct lad_index_map {
    struct lad_distribution *state;
    ptrdiff_t owned, ghosts;  ///< rows on this rank
    ptrdiff_t total;          ///< the owned rows of all ranks
    ptrdiff_t first;          ///< those of the ranks before this one
    const int64_t *ghost_ids; ///< by owner, and then ascending
    uintptr_t spare_[10];
} lad_index_map;

typedef struct lad_index_map_opts {
    LAD_OPTIONS_HEAD_
} lad_index_map_opts;

/* These two are collective. They fail on all ranks or on none, and then zero *map. `used` holds integers in any order
 * and with repeats; those that this rank does not own become its ghosts. */

/// This rank owns `rows` ids, which follow those of the ranks before it.
/// The map keeps 8 bytes for each rank and each ghost, and 4 for each row that it sends.
lad_err lad_index_map_create(MPI_Comm comm, ptrdiff_t rows, const lad_buf *used, lad_index_map *map,
                             const lad_index_map_opts *opts);

/// This rank owns these ids, which may be any from 0 to INT64_MAX. The map also keeps 40 to 80 bytes for each local
/// row.
lad_err lad_index_map_adopt(MPI_Comm comm, const lad_buf *owned, const lad_buf *used, lad_index_map *map,
                            const lad_index_map_opts *opts);

/// Collective. Zeroes *map, which may be zeroed already.
lad_err lad_index_map_free(lad_index_map *map);

/// Local. Replaces global ids by local indices. After a failure they are as they were.
lad_err lad_localize(const lad_index_map *map, const lad_buf *ids, const lad_index_map_opts *opts);

LAD_END_

#if LAD_MACROS_
#define lad_index_map_create(...) LAD_MAP_CREATE_(#__VA_ARGS__, __VA_ARGS__)
#define LAD_MAP_CREATE_(text, comm, rows, used, ...)                                    \
    (lad_index_map_create)(comm, LAD_INT_(rows), LAD_IN_(used), LAD_LAST_(__VA_ARGS__), \
                           LAD_OPTIONS_(lad_index_map_opts, text, __VA_ARGS__))
#define lad_index_map_adopt(...) LAD_MAP_ADOPT_(#__VA_ARGS__, __VA_ARGS__)
#define LAD_MAP_ADOPT_(text, comm, owned, used, ...)                                   \
    (lad_index_map_adopt)(comm, LAD_IN_(owned), LAD_IN_(used), LAD_LAST_(__VA_ARGS__), \
                          LAD_OPTIONS_(lad_index_map_opts, text, __VA_ARGS__))
#define lad_localize(map, ...)                            \
    (lad_localize)(map, LAD_OUT_(LAD_LAST_(__VA_ARGS__)), \
                   LAD_OPTIONS_(lad_index_map_opts, #map "," #__VA_ARGS__, __VA_ARGS__))
#endif

#endif
