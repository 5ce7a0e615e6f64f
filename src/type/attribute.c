/* Users' attributes on types. */
#include "base/vec.h"
#include "type/node.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/// Every file has its own node for a LAD_STRUCT. The first that was asked keeps the attributes of all.
static lad_any_vec keepers;

static lad_err find_keeper(lad_node **node) {
    if ((*node)->leaf || atomic_load(&(*node)->refs)) return LAD_OK;
    lad_node **known = (lad_node **)(void *)keepers.data;
    for (size_t i = 0; i < keepers.len; i++) {
        if (strcmp(known[i]->name, (*node)->name) != 0 || !lad_node_equal(known[i], *node)) continue;
        *node = known[i];
        return LAD_OK;
    }
    lad_node **added = lad_vec_extend(&keepers, 1, sizeof(lad_node *));
    LAD_GOT(added);
    *added = *node;
    return LAD_OK;
}

/// On success the lock is held, and *link points to the key's entry or to the NULL that ends the list.
static lad_err lock_entry(const lad_type *type, const lad_key *key, lad_attribute ***link) {
    lad_node *node;
    LAD_TRY(lad_node_of(type, &node));
    LAD_REQUIRE(key, LAD_ERR_ARG, "the key is NULL");
    pthread_mutex_lock(&lock);
    const lad_err err = find_keeper(&node);
    if (err) {
        pthread_mutex_unlock(&lock);
        return err;
    }
    *link = &node->attributes;
    while (**link && (**link)->key != key) *link = &(**link)->next;
    return LAD_OK;
}

/// Puts `fresh`, or nothing, in the place of the key's entry. Destructors run unlocked, as they may free types.
static lad_err replace(const lad_type *type, const lad_key *key, lad_attribute *fresh) {
    lad_attribute **link;
    LAD_TRY(lock_entry(type, key, &link));
    lad_attribute *old = *link, *rest = old ? old->next : NULL;
    const bool same_value = old && fresh && old->value == fresh->value;
    if (fresh) fresh->next = rest;
    *link = fresh ? fresh : rest;
    pthread_mutex_unlock(&lock);
    if (same_value)
        free(old);
    else
        lad_attribute_destroy(old);
    return LAD_OK;
}

lad_err lad_type_set_attr(const lad_type *type, const lad_key *key, void *value) {
    lad_attribute *fresh = lad_allocate(1, sizeof *fresh);
    LAD_GOT(fresh);
    *fresh = (lad_attribute){.key = key, .value = value};
    const lad_err err = replace(type, key, fresh);
    if (err) free(fresh);
    return err;
}

lad_err lad_type_delete_attr(const lad_type *type, const lad_key *key) { return replace(type, key, NULL); }

void *lad_type_get_attr(const lad_type *type, const lad_key *key) {
    lad_attribute **link;
    if (lock_entry(type, key, &link)) return NULL;
    void *value = *link ? (*link)->value : NULL;
    pthread_mutex_unlock(&lock);
    return value;
}
