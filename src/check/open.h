/* The background operations and the plans that are open. */
#ifndef LAD_CHECK_OPEN_H
#define LAD_CHECK_OPEN_H

#include "view/data.h"

/// Not in the open list while `call` is NULL.
typedef struct lad_open_entry {
    struct lad_open_entry *older, *newer;
    const char *site, *call;
    const char *neglect;     ///< "was never waited for"
    const lad_data *filling; ///< or NULL
} lad_open_entry;

void lad_open_list_add(lad_open_entry *entry);
void lad_open_list_remove(lad_open_entry *entry);

/// Refuses a buffer that one of the latest 128 operations is still filling, where that is cheap to prove. Plans, and
/// outputs with a block for each rank, are left out.
lad_err lad_check_not_being_filled(const lad_data *data);

/// Fails if anything is open.
lad_err lad_check_nothing_open(void);

#endif
