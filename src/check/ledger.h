/* The background operations and the plans that are open. */
#ifndef LAD_CHECK_LEDGER_H
#define LAD_CHECK_LEDGER_H

#include "view/data.h"

/// Not in the ledger while `call` is NULL.
typedef struct lad_ledger_entry {
    struct lad_ledger_entry *older, *newer;
    const char *site, *call;
    const char *neglect;     ///< "was never waited for"
    const lad_data *filling; ///< or NULL
} lad_ledger_entry;

void lad_ledger_add(lad_ledger_entry *entry);
void lad_ledger_remove(lad_ledger_entry *entry);

/// Refuses a buffer that one of the latest operations is still filling.
lad_err lad_check_not_being_filled(const lad_data *data);

/// Fails if anything is open.
lad_err lad_check_ledger_empty(void);

#endif
