/* Reading and writing the program's lists of ids, which are integers of any type in any layout. */
#ifndef LAD_DIST_IDS_H
#define LAD_DIST_IDS_H

#include "view/data.h"

lad_err lad_open_ids(lad_data *list, const lad_buf *b, unsigned use, lad_arg arg, lad_arena *arena);

static inline size_t lad_count_ids(const lad_data *list) {
    return list->size ? list->size / lad_basics[list->basic].size : 0;
}

enum { LAD_ID_BATCH = 512 };

/// Gets the ids a batch at a time, and may change them. `first` is the batch's place in the list.
typedef lad_err lad_id_visitor(void *context, int64_t *ids, size_t first, size_t n);

/// Refuses an id that is negative or past INT64_MAX.
lad_err lad_visit_ids(const lad_data *list, lad_id_visitor *visit, void *context);

/// The same, and then writes what the visitor has left, unless it failed or that does not fit.
lad_err lad_replace_ids(const lad_data *list, lad_id_visitor *visit, void *context, lad_arena *arena);

#endif
