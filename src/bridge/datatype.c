/* The cache of datatypes. */
#include "bridge/datatype.h"

#include "base/map.h"
#include "bridge/encode.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct {
    MPI_Datatype handle; ///< MPI_DATATYPE_NULL after lad_datatypes_end
    size_t users;
    uint64_t key;
    lad_digest digest;
    lad_interval bounds;
} entry;

typedef struct {
    lad_cache_entry cached;
    entry *entry;
} cached_datatype;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static lad_map entries;

void lad_datatypes_end(void) {
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < entries.cap; i++)
        if (entries.slots[i].value) MPI_Type_free(&((entry *)entries.slots[i].value)->handle);
    lad_map_free(&entries);
    pthread_mutex_unlock(&lock);
}

/// The entry for the node's layout; or NULL, and *key is a free one for it. The lock is held.
static entry *find(const lad_node *node, uint64_t *key) {
    const struct lad_digest_lane *lane = node->digest.lane;
    *key = lane[0].types ^ lane[1].places * 3 ^ (uint64_t)node->bounds.low * LAD_DIGEST_X0 ^
           (uint64_t)node->bounds.high * LAD_DIGEST_X1;
    for (entry *e; (e = (entry *)lad_map_get(&entries, *key)); ++*key)
        if (lad_same_map(&e->digest, &node->digest) && e->bounds.low == node->bounds.low &&
            e->bounds.high == node->bounds.high)
            return e;
    return NULL;
}

static void destroy_entry(entry *e) {
    if (e && e->handle != MPI_DATATYPE_NULL && lad_mpi_is_running()) MPI_Type_free(&e->handle);
    free(e);
}

static void destroy_cached(lad_cache_entry *cached) {
    entry *e = ((cached_datatype *)cached)->entry;
    pthread_mutex_lock(&lock);
    const bool last = --e->users == 0;
    if (last) lad_map_remove(&entries, e->key);
    pthread_mutex_unlock(&lock);
    if (last) destroy_entry(e);
    free(cached);
}

/// Takes a share in the layout's entry. If there is none, `fresh` becomes it, unless that is NULL too.
static lad_err share(const lad_node *node, entry *fresh, entry **out) {
    lad_err err = LAD_OK;
    uint64_t key;
    pthread_mutex_lock(&lock);
    *out = find(node, &key);
    if (!*out && fresh) {
        fresh->key = key;
        err = lad_map_put(&entries, key, (uintptr_t)fresh);
        if (!err) *out = fresh;
    }
    if (*out) (*out)->users++;
    pthread_mutex_unlock(&lock);
    return err;
}

static lad_err acquire(const lad_node *node, entry **out) {
    LAD_TRY(share(node, NULL, out));
    if (*out) return LAD_OK;
    entry *fresh = lad_allocate(1, sizeof *fresh);
    LAD_GOT(fresh);
    *fresh = (entry){.handle = MPI_DATATYPE_NULL, .digest = node->digest, .bounds = node->bounds};
    lad_err err = lad_datatype_build(node, lad_datatype_of, &fresh->handle); // unlocked: it asks for the children's
    if (!err) err = share(node, fresh, out);
    if (*out != fresh) destroy_entry(fresh);
    return err;
}

lad_err lad_datatype_of(lad_node *node, MPI_Datatype *out) {
    LAD_REQUIRE(!node->indirect, LAD_ERR_TYPE, "%s has pointers, which no datatype can follow", node->name);
    *out = lad_mpi_basics[node->leaf];
    if (*out != MPI_DATATYPE_NULL) return LAD_OK;
    cached_datatype *cached = (cached_datatype *)lad_node_cached(node, LAD_CACHED_DATATYPE);
    if (!cached) {
        entry *e = NULL;
        LAD_GOT(cached = lad_allocate(1, sizeof *cached));
        const lad_err err = acquire(node, &e);
        if (err) {
            free(cached);
            return err;
        }
        *cached = (cached_datatype){{.destroy = destroy_cached}, e};
        lad_node_cache(node, LAD_CACHED_DATATYPE, &cached->cached);
    }
    *out = cached->entry->handle;
    return LAD_OK;
}
