/* Ids that follow each other are found in the table of starts. For any others, a hash of the id names a rank that keeps
 * its entry of a directory. So every rank keeps about its share, however the ids are spread. */
#include "dist/owners.h"

#include "dist/groups.h"

#include <inttypes.h>

lad_err lad_refuse_id(int rank, int64_t id, const char *lacks) {
    return LAD_FAIL(LAD_ERR_INDEX, "rank %d has id %" PRId64 ", which %s", rank, id, lacks);
}

static lad_err search_starts(const lad_context *context, const int64_t *starts, const int64_t *wanted, size_t n,
                             const char *lacks, int *owners) {
    int owner = 0;
    for (size_t i = 0; i < n; owners[i++] = owner) {
        const int64_t id = wanted[i];
        if (id >= starts[owner] && id < starts[owner + 1]) continue;
        if (id >= starts[context->size]) return lad_refuse_id(context->rank, id, lacks);
        owner = 0;
        for (int left = context->size, half; (half = left / 2); left -= half)
            if (starts[owner + half] <= id) owner += half;
    }
    return LAD_OK;
}

/// It mixes other bits than lad_map does, whose keys on one rank would otherwise crowd together.
static int keeper_of(int64_t id, int ranks) {
    const uint64_t x = ((uint64_t)id ^ (uint64_t)id >> 31) * UINT64_C(0xBF58476D1CE4E5B9);
    return (int)(((x ^ x >> 29) * UINT64_C(0x94D049BB133111EB) >> 32) * (uint64_t)ranks >> 32);
}

static lad_err group_by_keeper(lad_operation *op, const int64_t *ids, size_t n, lad_id_groups *g) {
    int *keepers = lad_arena_alloc(&op->arena, n, sizeof *keepers);
    LAD_GOT(keepers);
    for (size_t i = 0; i < n; i++) keepers[i] = keeper_of(ids[i], op->context->size);
    return lad_group_ids(op, ids, keepers, n, g);
}

/// The directory gives an id's owner plus 1.
static lad_err enter(const lad_sparse_exchange *x, lad_map *directory) {
    size_t n = 0;
    for (size_t i = 0; i < x->n; i++) n += lad_count_in(&x->parcels[i]);
    LAD_TRY(lad_map_reserve(directory, n));
    for (const lad_parcel *p = x->parcels; p < x->parcels + x->n; p++) {
        for (const int64_t *id = lad_ids_in(p), *end = id + lad_count_in(p); id < end; id++) {
            lad_map_expect(directory, id, end);
            uintptr_t *owner = lad_map_entry(directory, (uint64_t)*id);
            LAD_GOT(owner);
            LAD_REQUIRE(!*owner, LAD_ERR_OVERLAP, "ranks %d and %d both own id %" PRId64, (int)*owner - 1, p->source,
                        *id);
            *owner = (uintptr_t)p->source + 1;
        }
    }
    return LAD_OK;
}

/// The answers go back in the order of the questions.
static lad_err answer(lad_operation *op, const lad_sparse_exchange *x, const lad_map *directory, const char *lacks,
                      lad_id_groups *answers) {
    LAD_TRY(lad_blocks_make(&answers->blocks, (size_t)op->context->size, &op->arena));
    for (size_t i = 0; i < x->n; i++) answers->blocks.size[x->parcels[i].source] = x->parcels[i].size;
    LAD_TRY(lad_blocks_line_up(&answers->blocks));
    int64_t *owner = lad_arena_alloc(&op->arena, answers->blocks.total, 1);
    LAD_GOT(answers->ids = owner);
    for (const lad_parcel *p = x->parcels; p < x->parcels + x->n; p++) {
        for (const int64_t *id = lad_ids_in(p), *end = id + lad_count_in(p); id < end; id++) {
            lad_map_expect(directory, id, end);
            if ((*owner++ = (int64_t)lad_map_get(directory, (uint64_t)*id) - 1) < 0)
                return lad_refuse_id(p->source, *id, lacks);
        }
    }
    return LAD_OK;
}

/// Every rank goes through all three exchanges, whatever has failed.
static lad_err ask_directory(lad_operation *op, const lad_ownership *o, const int64_t *wanted, size_t n,
                             const char *lacks, lad_err err, int *owners) {
    lad_id_groups entries, questions = {.places = NULL}, answers;
    lad_sparse_exchange x;
    lad_map directory = {0};
    if (!err) err = group_by_keeper(op, o->ids, o->owned, &entries);
    err = lad_send_groups(op, &entries, err, &x);
    if (!err) err = enter(&x, &directory);
    const lad_err unasked = err ? err : group_by_keeper(op, wanted, n, &questions);
    err = lad_send_groups(op, &questions, unasked, &x);
    if (!err) err = answer(op, &x, &directory, lacks, &answers);
    lad_map_free(&directory);
    LAD_TRY(lad_send_groups(op, &answers, err, &x));
    LAD_TRY(err ? err : unasked);
    for (const lad_parcel *p = x.parcels; p < x.parcels + x.n; p++)
        for (size_t i = 0, at = lad_group_start(&questions, p->source); i < lad_count_in(p); i++, at++)
            owners[questions.places ? (size_t)questions.places[at] : at] = (int)lad_ids_in(p)[i];
    return LAD_OK;
}

lad_err lad_find_owners(lad_operation *op, const lad_ownership *o, const int64_t *wanted, size_t n, const char *lacks,
                        lad_err failed, int **owners) {
    *owners = failed ? NULL : lad_arena_alloc(&op->arena, n, sizeof **owners);
    if (!failed && !*owners) failed = LAD_ERR_NO_MEMORY;
    if (!o->starts) return ask_directory(op, o, wanted, n, lacks, failed, *owners);
    return failed ? failed : search_starts(op->context, o->starts, wanted, n, lacks, *owners);
}
