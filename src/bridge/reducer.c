#include "bridge/reducer.h"

#include "base/map.h"
#include "bridge/datatype.h"
#include "bridge/encode.h"
#include "bridge/extremes.h"
#include "pack/engine.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct lad_reducer {
    lad_cache_entry cached;
    lad_op_code code;
    void (*combine)(void *left, void *right);
    lad_node *element;
    MPI_Datatype type; ///< MPI_DATATYPE_NULL after lad_reducers_end
    char *room;        ///< for two elements that do not fit the stack; otherwise NULL
    pthread_mutex_t room_lock;
} reducer;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static lad_map by_datatype;
static MPI_Op ordered, commutative, least, greatest;

static uint64_t key_of(MPI_Datatype type) { return (uint64_t)(uintptr_t)type; }

enum { STACK_ROOM = 8192, STACK_ALIGN = 64 };

/// A user's function takes C objects, so packed elements are laid out for it, a batch at a time.
static void apply_in(char *room, size_t batch, const reducer *r, size_t count, const char *left, char *right) {
    lad_node *element = r->element;
    const size_t size = (size_t)lad_extent(element);
    char *lefts = room, *rights = lefts + batch * size;
    if (element->size != size) memset(room, 0, 2 * batch * size);
    for (size_t done = 0; done < count; done += batch) {
        const size_t n = lad_min_size(batch, count - done), at = done * element->size;
        lad_data a, b;
        if (lad_data_set_span(&a, lefts, n, element) || lad_data_set_span(&b, rights, n, element)) return;
        lad_engine_unpack(&a, 0, a.size, left + at);
        lad_engine_unpack(&b, 0, b.size, right + at);
        for (size_t i = 0; i < n; i++) r->combine(lefts + i * size, rights + i * size);
        lad_engine_pack(&b, 0, b.size, right + at);
    }
}

static void apply_user_op(reducer *r, size_t count, const char *left, char *right) {
    if (r->room) {
        pthread_mutex_lock(&r->room_lock);
        apply_in(r->room, 1, r, count, left, right);
        pthread_mutex_unlock(&r->room_lock);
        return;
    }
    _Alignas(STACK_ALIGN) char room[STACK_ROOM];
    apply_in(room, lad_min_size(count, sizeof room / 2 / (size_t)lad_extent(r->element)), r, count, left, right);
}

void lad_reduce_packed(reducer *r, size_t count, const char *left, char *right) {
    if (r->code == LAD_OP_USER)
        apply_user_op(r, count, left, right);
    else
        lad_combine(r->code, r->element, count, left, right);
}

// NOLINTBEGIN(readability-non-const-parameter): MPI's type

static void on_reduce(void *left, void *right, int *count, MPI_Datatype *type) {
    pthread_mutex_lock(&lock);
    reducer *r = (reducer *)lad_map_get(&by_datatype, key_of(*type));
    pthread_mutex_unlock(&lock);
    lad_reduce_packed(r, (size_t)*count, left, right);
}

static const lad_extremes *extremes_of(MPI_Datatype type) {
    return lad_extremes_of(type == MPI_FLOAT ? LAD_FLOAT : LAD_DOUBLE);
}

static void on_least(void *left, void *right, int *count, MPI_Datatype *type) {
    extremes_of(*type)->combine(false, (size_t)*count, left, right);
}

static void on_greatest(void *left, void *right, int *count, MPI_Datatype *type) {
    extremes_of(*type)->combine(true, (size_t)*count, left, right);
}

// NOLINTEND(readability-non-const-parameter)

MPI_Op lad_extreme_op(lad_op_code op) { return op == LAD_OP_MIN ? least : greatest; }

lad_err lad_reducers_begin(void) {
    LAD_TRY_MPI(MPI_Op_create(on_least, 1, &least));
    LAD_TRY_MPI(MPI_Op_create(on_greatest, 1, &greatest));
    LAD_TRY_MPI(MPI_Op_create(on_reduce, 0, &ordered));
    return LAD_MPI(MPI_Op_create(on_reduce, 1, &commutative));
}

void lad_reducers_end(void) {
    pthread_mutex_lock(&lock);
    lad_map all = by_datatype;
    by_datatype = (lad_map){0};
    pthread_mutex_unlock(&lock);
    for (size_t i = 0; i < all.cap; i++)
        if (all.slots[i].value) MPI_Type_free(&((reducer *)all.slots[i].value)->type);
    lad_map_free(&all);
    MPI_Op_free(&least);
    MPI_Op_free(&greatest);
    MPI_Op_free(&ordered);
    MPI_Op_free(&commutative);
}

static void destroy_reducer(lad_cache_entry *cached) {
    reducer *r = (reducer *)cached;
    if (r->type != MPI_DATATYPE_NULL) {
        pthread_mutex_lock(&lock);
        lad_map_remove(&by_datatype, key_of(r->type));
        pthread_mutex_unlock(&lock);
        if (lad_mpi_is_running()) MPI_Type_free(&r->type);
    }
    free(r->room);
    free(r);
}

/// Nothing may fail once MPI calls the function.
static lad_err prepare_user_op(reducer *r) {
    lad_data two;
    LAD_TRY(lad_data_set_span(&two, NULL, 2, r->element));
    const size_t room = 2 * (size_t)lad_extent(r->element);
    if (room > STACK_ROOM || r->element->align > STACK_ALIGN)
        LAD_GOT(r->room = lad_allocate_aligned(room, r->element->align));
    return lad_dataloop_prepare(&two);
}

static lad_err register_reducer(reducer *r) {
    if (r->code == LAD_OP_USER) LAD_TRY(prepare_user_op(r));
    lad_node *bytes;
    const lad_piece run = lad_run_of(&lad_leaves[LAD_BYTE], 0, r->element->size);
    LAD_TRY(lad_node_make("packed element", &run, 1, &bytes));
    lad_err err = lad_datatype_build(bytes, lad_datatype_of, &r->type);
    lad_node_release(bytes);
    LAD_TRY(err);
    pthread_mutex_lock(&lock);
    err = lad_map_put(&by_datatype, key_of(r->type), (uintptr_t)r);
    pthread_mutex_unlock(&lock);
    return err;
}

lad_err lad_find_reducer(const lad_op *op, lad_node *element, reducer **out) {
    reducer *r = (reducer *)lad_node_cached(element, LAD_CACHED_REDUCER);
    while (r && ((int)r->code != op->code || r->combine != op->combine)) r = (reducer *)r->cached.next;
    if (!r) {
        LAD_GOT(r = lad_allocate(1, sizeof *r));
        *r = (reducer){
            {.destroy = destroy_reducer},          (lad_op_code)op->code, op->combine, element, MPI_DATATYPE_NULL,
            .room_lock = PTHREAD_MUTEX_INITIALIZER};
        const lad_err err = register_reducer(r);
        if (err) {
            destroy_reducer(&r->cached);
            return err;
        }
        lad_node_cache(element, LAD_CACHED_REDUCER, &r->cached);
    }
    *out = r;
    return LAD_OK;
}

lad_err lad_reducer_for(const lad_op *op, lad_node *element, MPI_Op *mpi_op, MPI_Datatype *type) {
    reducer *r;
    LAD_TRY(lad_find_reducer(op, element, &r));
    *mpi_op = op->commutative ? commutative : ordered;
    *type = r->type;
    return LAD_OK;
}
