/* A walk over everything that an object points to, with little recursion along pointers. It finds what is
 * shared, bounds the binary form's size, and can list the memory for lad_drop. */
#ifndef LAD_OBJECT_SURVEY_H
#define LAD_OBJECT_SURVEY_H

#include "object/marks.h"
#include "object/object.h"
#include "object/owned.h"

#include <string.h>

/// Elements that wait their turn.
typedef struct {
    const lad_class *class;
    char *at;
    size_t count;
} lad_work;

/// First in, first out. Valid when zeroed.
typedef struct {
    lad_any_vec items;
    size_t head;
} lad_queue;

static inline lad_err lad_enqueue(lad_queue *queue, lad_work work) {
    lad_any_vec *items = &queue->items;
    if (items->len == items->cap) LAD_TRY(lad_vec_grow(items, items->len + 16, sizeof work));
    ((lad_work *)(void *)items->data)[items->len++] = work;
    return LAD_OK;
}

/// In a lad_work's count: `at` is that many pointers, each to one element.
#define LAD_POINTERS (LAD_MAX_SIZE + 1)

/// Neighbouring pointers share an item.
static inline lad_err lad_enqueue_pointer(lad_queue *queue, const lad_class *class, char *slot) {
    const lad_any_vec *items = &queue->items;
    lad_work *last = (lad_work *)(void *)lad_address(items->data, (ptrdiff_t)((items->len - 1) * sizeof *last));
    if (!items->len || last->class != class || last->count < LAD_POINTERS ||
        last->at + (last->count - LAD_POINTERS) * sizeof(char *) != slot)
        return lad_enqueue(queue, (lad_work){class, slot, LAD_POINTERS + 1});
    last->count++;
    return LAD_OK;
}

static inline bool lad_dequeue(lad_queue *queue, lad_work *work) {
    if (queue->head == queue->items.len) return false;
    *work = ((const lad_work *)(void *)queue->items.data)[queue->head++];
    if (queue->head == queue->items.len) queue->head = queue->items.len = 0;
    return true;
}

static inline char *lad_load_pointer(const char *slot) {
    char *pointer;
    memcpy(&pointer, slot, sizeof pointer);
    return pointer;
}

/// Empties a queue of records. It frees their strings and, as lad_free_block does, those that it has pointers to.
void lad_free_records(lad_queue *records, lad_map *except);

/// What a vector, a string or a counted pointer holds.
typedef struct {
    char *data;
    size_t count;
} lad_sequence;

/// `owner` is the struct that has the slot, and `class` its class; only a counted pointer needs them.
lad_err lad_read_sequence(const lad_class *class, const char *owner, const lad_member *m, const char *slot,
                          lad_sequence *out);

typedef struct {
    lad_marks marks;
    int depth;
    lad_queue queue;
    lad_map shared;     ///< the things that need a label, by identity
    size_t labels;      ///< given out so far
    size_t most;        ///< bytes that the binary form can take
    bool lists_memory;  ///< set it beforehand, to have `memory` filled
    lad_owned memory;   ///< every pointer that owns a block
    lad_queue records;  ///< records (see lad_class) in arrays or behind pointers: what they own is not in `memory`
    lad_map not_blocks; ///< how often each address is in `memory` for a target that lies inside something else
} lad_survey;

/// `survey` starts zeroed, and is freed whatever the result.
lad_err lad_survey_graph(lad_survey *survey, const lad_graph *graph);
void lad_survey_free(lad_survey *survey);

typedef struct {
    size_t label; ///< from 1, in the order first asked for; 0 if only one pointer leads here
    bool defines; ///< the value is to be written at this place
} lad_mention;

/// How to write a thing met through a LAD_REF or, if `embedded`, as part of something else.
lad_mention lad_mention_of(lad_survey *survey, const lad_class *class, const char *at, bool embedded);

#endif
