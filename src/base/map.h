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

/// Where the key's value is, or NULL.
uintptr_t *lad_map_find(const lad_map *map, uint64_t key);

/// The same, but an absent key is added, and the caller must make its value nonzero. NULL on failure.
uintptr_t *lad_map_entry(lad_map *map, uint64_t key);

void lad_map_remove(lad_map *map, uint64_t key);
void lad_map_free(lad_map *map);

#endif
