#include "bridge/recent.h"

#include <pthread.h>

enum { SLOT_BITS = 8 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static lad_node *trees[1 << SLOT_BITS];

/// A shape is kept only when it comes a second time, so that ever new ones do not push out the others.
static uint64_t last_seen[1 << SLOT_BITS];

/// A run-time type is left out, because its attributes would outlive its lad_type_free here.
static bool is_kept(const lad_data *data) {
    enum { MOST_MEMBERS = 16 };
    if (!data->is_list) return data->picked == LAD_NO_AXIS && data->size && data->element->type->size;
    bool kept = !data->is_zip && data->size && data->nmembers <= MOST_MEMBERS;
    for (size_t i = 0; kept && i < data->nmembers; i++) kept = is_kept(&data->members[i]);
    return kept;
}

/// A join's tree holds its members' addresses.
static uint64_t hash_of(const lad_data *data) {
    uint64_t hash = (uintptr_t)data->element;
    for (int k = 0; k < data->ndim; k++)
        hash = (hash * LAD_DIGEST_X0 + data->dim[k].n) * LAD_DIGEST_X1 + (uint64_t)data->dim[k].stride;
    for (size_t i = 0; data->is_list && i < data->nmembers; i++)
        hash = (hash * LAD_DIGEST_X0 + hash_of(&data->members[i])) * LAD_DIGEST_X1 + (uintptr_t)data->members[i].base;
    return hash * UINT64_C(0x9E3779B97F4A7C15);
}

static bool describes(const lad_node *tree, const lad_data *data);

static bool describes_join(const lad_node *tree, const lad_data *join) {
    bool same = tree && tree->npieces == join->nmembers;
    for (size_t i = 0; same && i < join->nmembers; i++)
        same = tree->pieces[i].count == 1 && lad_address(NULL, tree->pieces[i].offset) == join->members[i].base &&
               describes(tree->pieces[i].child, &join->members[i]);
    return same;
}

static bool describes(const lad_node *tree, const lad_data *data) {
    if (data->is_list) return describes_join(tree, data);
    for (int k = 0; tree && k < data->ndim; k++, tree = tree->pieces->child)
        if (tree->npieces != 1 || tree->pieces->offset || tree->pieces->count != data->dim[k].n ||
            tree->pieces->stride != data->dim[k].stride)
            return false;
    return tree == data->element;
}

lad_err lad_recent_tree(const lad_data *data, lad_arena *arena, lad_node **out) {
    if (!is_kept(data)) return lad_data_tree(data, arena, out);
    const uint64_t hash = hash_of(data);
    const size_t index = (size_t)(hash >> (64 - SLOT_BITS));
    lad_node **slot = &trees[index];
    pthread_mutex_lock(&lock);
    const bool again = last_seen[index] == hash;
    last_seen[index] = hash;
    *out = describes(*slot, data) ? lad_node_retain(*slot) : NULL;
    pthread_mutex_unlock(&lock);
    if (*out) return lad_node_release_with(arena, *out);

    LAD_TRY(lad_data_tree(data, arena, out));
    if (!again) return LAD_OK;
    pthread_mutex_lock(&lock);
    lad_node *evicted = *slot;
    *slot = lad_node_retain(*out);
    pthread_mutex_unlock(&lock);
    lad_node_release(evicted);
    return LAD_OK;
}

void lad_recent_trees_end(void) {
    for (size_t i = 0; i < sizeof trees / sizeof *trees; i++) {
        lad_node_release(trees[i]);
        trees[i] = NULL;
    }
}
