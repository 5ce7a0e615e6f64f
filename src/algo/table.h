/* A rank's rows on their way to a new division among the ranks. They travel as records: a packed row, and then any key
 * that is no part of it. */
#ifndef LAD_ALGO_TABLE_H
#define LAD_ALGO_TABLE_H

#include "context/private.h"
#include "exec/operation.h"

/// A buffer, seen as rows along its first axis.
typedef struct {
    lad_data data;
    size_t n;
    size_t per_row, row_size; ///< a row's elements, and its packed bytes
} lad_rows;

lad_err lad_open_rows(lad_operation *op, const lad_buf *b, unsigned use, int arg, lad_rows *rows);

/// Refuses a buffer that has not one row for each of `rows`. `what` is "keys" or the like.
lad_err lad_check_one_each(const lad_rows *each, const lad_rows *rows, const char *what);

/// That every rank has such rows.
lad_claim lad_claim_rows(const lad_rows *rows, const char *what);

/// Must not move once opened.
typedef struct {
    lad_operation *op;
    lad_posts posts; ///< on the private communicator
    lad_rows rows;
    const lad_rows *keys; ///< if they travel after the rows; otherwise NULL
    size_t record_size;
    size_t total;   ///< the rows of all ranks
    size_t *cuts;   ///< rank r is to get the records from cuts[r] to cuts[r + 1] - 1
    size_t *counts; ///< the records for each rank, and then those from each
    size_t arriving;
    char *records; ///< the user's own memory, where that is laid out as records are
    char *spare;   ///< each has room for the rows before, and for those after
    bool in_place;
} lad_table;

/// Collective. After this the call fails on all ranks or on none, so the ranks must share each error.
lad_err lad_begin_table(lad_operation *op, lad_table *t);

/// Local.
lad_err lad_open_table(lad_table *t, const lad_buf *rows);

enum { LAD_TABLE_CLAIMS = 3 }; ///< the call, the rows and the keys

/// Collective. Shares `err`, or else compares the claims.
lad_err lad_compare_tables(const lad_table *t, lad_err err, const lad_claim *claims);

/// Collective. Sets `total`, and gives the rows on the ranks before this one if `before` is not NULL.
lad_err lad_count_rows(lad_table *t, size_t *before);

/// The first row of a rank's even share; for the rank after the last, the total.
size_t lad_share_of_rows(const lad_table *t, int rank);

/// Collective. Tells each rank what the cuts bring it, and sets `arriving`.
lad_err lad_announce_cuts(lad_table *t);

/// Local. Takes the memory for `arriving` rows, and makes the records.
lad_err lad_make_records(lad_table *t);

/// Collective. Moves the records to their ranks' `spare`, in rank order.
lad_err lad_exchange_records(lad_table *t);

/// Local. Makes the rows from those that have arrived, and are now at `records` or `spare`.
lad_err lad_deliver_records(lad_table *t, char *records);

#endif
