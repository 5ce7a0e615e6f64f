#include "base/map.h"

#include "base/memory.h"

#include <stdlib.h>

/// Keys that differ only in their low four bits get neighbouring slots, which suits a walk over nearby keys.
static size_t home(const lad_map *map, uint64_t key) {
    const uint64_t block = ((key >> 4) * UINT64_C(0x9E3779B97F4A7C15)) >> (64 - __builtin_ctzll(map->cap));
    return (size_t)(block + (key & 15)) & (map->cap - 1);
}

/// The key's slot, or the empty one where it belongs. The map is never more than half full.
static lad_map_slot *find(const lad_map *map, uint64_t key) {
    size_t i = home(map, key);
    while (map->slots[i].value && map->slots[i].key != key) i = (i + 1) & (map->cap - 1);
    return &map->slots[i];
}

uintptr_t lad_map_get(const lad_map *map, uint64_t key) { return map->cap ? find(map, key)->value : 0; }

void lad_map_prefetch(const lad_map *map, uint64_t key) { __builtin_prefetch(&map->slots[home(map, key)]); }

lad_err lad_map_reserve(lad_map *map, size_t n) {
    if (n <= map->cap / 2) return LAD_OK;
    lad_map bigger = {.len = map->len, .cap = 16};
    while (bigger.cap / 2 < n && bigger.cap <= SIZE_MAX / 2) bigger.cap *= 2;
    bigger.slots = lad_allocate(bigger.cap, sizeof *bigger.slots);
    LAD_GOT(bigger.slots);
    for (size_t i = 0; i < map->cap; i++)
        if (map->slots[i].value) *find(&bigger, map->slots[i].key) = map->slots[i];
    free(map->slots);
    *map = bigger;
    return LAD_OK;
}

uintptr_t *lad_map_find(const lad_map *map, uint64_t key) {
    lad_map_slot *slot = map->cap ? find(map, key) : NULL;
    return slot && slot->value ? &slot->value : NULL;
}

uintptr_t *lad_map_entry(lad_map *map, uint64_t key) {
    if (2 * map->len >= map->cap && lad_map_reserve(map, map->len + 1)) return NULL;
    lad_map_slot *slot = find(map, key);
    map->len += !slot->value;
    slot->key = key;
    return &slot->value;
}

lad_err lad_map_put(lad_map *map, uint64_t key, uintptr_t value) {
    uintptr_t *entry = lad_map_entry(map, key);
    LAD_GOT(entry);
    *entry = value;
    return LAD_OK;
}

void lad_map_remove(lad_map *map, uint64_t key) {
    if (!lad_map_get(map, key)) return;
    const size_t mask = map->cap - 1;
    size_t hole = (size_t)(find(map, key) - map->slots);
    // Close the hole with any later entry whose search would pass through it.
    for (size_t i = (hole + 1) & mask; map->slots[i].value; i = (i + 1) & mask) {
        if (((i - home(map, map->slots[i].key)) & mask) < ((i - hole) & mask)) continue;
        map->slots[hole] = map->slots[i];
        hole = i;
    }
    map->slots[hole].value = 0;
    map->len--;
}

void lad_map_free(lad_map *map) {
    free(map->slots);
    *map = (lad_map){0};
}
