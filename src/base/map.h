/* A hash map from 64-bit keys to nonzero words. Valid when zeroed; the caller does any locking. */
#ifndef LAD_BASE_MAP_H
#define LAD_BASE_MAP_H

#include "base/error.h"

typedef struct {
    uint64_t key;
    uintptr_t value; ///< 0 in an empty slot
} lad_map_slot;

typedef struct {
    lad_map_slot *slots;
    size_t len, cap; ///< cap is 0 or a power of two
} lad_map;

/// 0 if the key is absent.
uintptr_t lad_map_get(const lad_map *map, uint64_t key);
lad_err lad_map_put(lad_map *map, uint64_t key, uintptr_t value);

/// Makes room for n keys in all.
lad_err lad_map_reserve(lad_map *map, size_t n);

void lad_map_prefetch(const lad_map *map, uint64_t key);

/// For a loop that looks up the keys from `next` to `end`: fetches the slot of one that is soon to come.
static inline void lad_map_expect(const lad_map *map, const int64_t *next, const int64_t *end) {
    enum { AHEAD = 12, LEAST_SLOTS = 1 << 14 };
    if (map->cap >= LEAST_SLOTS && end - next > AHEAD) lad_map_prefetch(map, (uint64_t)next[AHEAD]);
}

/// Where the key's value is, or NULL.
uintptr_t *lad_map_find(const lad_map *map, uint64_t key);

/// The same, but an absent key is added, and the caller must make its value nonzero. NULL on failure.
uintptr_t *lad_map_entry(lad_map *map, uint64_t key);

void lad_map_remove(lad_map *map, uint64_t key);
void lad_map_free(lad_map *map);

#endif
