/* Rows are merged up a binomial tree, so no rank holds more than the job's different rows, twice. */
#include "profile/summary.h"

#include "base/arith.h"

#include <stdlib.h>
#include <string.h>

enum { BATCH = 64 }; // rows in a message, so that a rank without memory can still take them

static int by_name(const void *a, const void *b) {
    return memcmp(&((const lad_summary *)a)->name, &((const lad_summary *)b)->name, sizeof(lad_row_name));
}

static int by_cost(const void *a, const void *b) {
    const lad_summary *x = a, *y = b;
    return x->time != y->time ? (x->time < y->time) - (x->time > y->time) : by_name(a, b);
}

static uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }

static void merge(lad_summary *a, const lad_summary *b) {
    a->facts |= b->facts | (a->calls / (uint64_t)a->ranks != b->calls / (uint64_t)b->ranks ? LAD_CALLS_VARY : 0U);
    a->calls += b->calls;
    a->bytes += b->bytes;
    a->time += b->time;
    a->packing += b->packing;
    a->ranks += b->ranks;
    a->second_least = b->least < a->least ? smaller(a->least, b->second_least) : smaller(a->second_least, b->least);
    if (b->least < a->least) a->least = b->least, a->fastest = b->fastest;
    if (b->most > a->most) a->most = b->most, a->slowest = b->slowest;
}

static void merge_namesakes(lad_any_vec *list) {
    lad_summary *rows = (lad_summary *)(void *)list->data;
    if (!list->len) return;
    qsort(rows, list->len, sizeof *rows, by_name);
    size_t last = 0;
    for (size_t i = 1; i < list->len; i++) {
        if (by_name(&rows[last], &rows[i]) == 0)
            merge(&rows[last], &rows[i]);
        else
            rows[++last] = rows[i];
    }
    list->len = last + 1;
}

/// After a failure it only keeps *err.
static void append(lad_any_vec *list, const lad_summary *rows, size_t n, lad_err *err) {
    void *room = n && !*err ? lad_vec_extend(list, n, sizeof *rows) : NULL;
    if (room) memcpy(room, rows, n * sizeof *rows);
    if (n && !room) *err = LAD_FAIL(LAD_ERR_NO_MEMORY, "there is no memory for all rows of the profile");
}

static lad_err send_rows(const lad_team *team, int to, const lad_profile *p) {
    LAD_TRY_MPI(MPI_Send(&p->run, 1, MPI_UINT64_T, to, 0, team->comm));
    for (size_t sent = 0, n = BATCH; n == BATCH; sent += n) {
        n = lad_min_size(p->rows.len - sent, BATCH);
        LAD_TRY_MPI(
            MPI_Send(n ? lad_summaries(p) + sent : NULL, (int)(n * sizeof(lad_summary)), MPI_BYTE, to, 0, team->comm));
    }
    return LAD_OK;
}

static lad_err receive_rows(const lad_team *team, int from, lad_profile *p, lad_err *no_room) {
    lad_summary batch[BATCH];
    uint64_t run;
    LAD_TRY_MPI(MPI_Recv(&run, 1, MPI_UINT64_T, from, 0, team->comm, MPI_STATUS_IGNORE));
    p->run += run;
    for (int size = sizeof batch; size == sizeof batch;) {
        MPI_Status status;
        LAD_TRY_MPI(MPI_Recv(batch, size, MPI_BYTE, from, 0, team->comm, &status));
        LAD_TRY_MPI(MPI_Get_count(&status, MPI_BYTE, &size));
        append(&p->rows, batch, (size_t)size / sizeof *batch, no_room);
    }
    merge_namesakes(&p->rows);
    return LAD_OK;
}

lad_err lad_merge_profile(const lad_team *team, uint64_t run, lad_profile *out) {
    lad_err no_room = LAD_OK;
    *out = (lad_profile){.run = run};
    for (const lad_row *row = lad_newest_row(); row; row = row->older) {
        const uint64_t time = row->time;
        const lad_summary own = {
            row->name, row->calls,       row->bytes,       time,      row->packing, time, UINT64_MAX, time,
            1,         team->own_number, team->own_number, row->facts};
        if (own.calls) append(&out->rows, &own, 1, &no_room);
    }
    int64_t step = 1;
    for (; step < team->size && !(team->rank & step); step *= 2)
        if (team->rank + step < team->size) LAD_TRY(receive_rows(team, (int)(team->rank + step), out, &no_room));
    if (team->rank) LAD_TRY(send_rows(team, (int)(team->rank - step), out));
    if (out->rows.len) qsort(out->rows.data, out->rows.len, sizeof(lad_summary), by_cost);
    return no_room;
}

const char *lad_path_of(const lad_summary *row) {
    if (row->facts & LAD_USED_DEVICE) return "device";
    if (row->facts & LAD_USED_SHARED_MEMORY) return "shared";
    if (row->facts & LAD_USED_DATATYPE) return "datatype";
    if (row->facts & LAD_WAS_PACKED) return "packed";
    return row->bytes ? "direct" : "";
}
