/* Scenarios with a window. Between machines, Open MPI 4 has none under MPI_THREAD_MULTIPLE. */
#include "scene.h"

#include <string.h>

/// The access brings the numbers into the next rank's window, from where they are fetched.
static lad_err with_window(scene *s, lad_err (*access)(scene *, MPI_Win, item *)) {
    MPI_Win win;
    item *memory;
    MPI_Win_allocate(sizeof items, sizeof(item), MPI_INFO_NULL, s->comm, &memory, &win);
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    memset(memory, 0, sizeof items);
    lad_err err = lad_win_adopt(s->comm, lad_span(memory, MOST_N), win);
    MPI_Win_fence(0, win);
    THEN(err, access(s, win, memory));
    MPI_Win_fence(0, win);
    for (int i = 0; i < s->n; i++) EXPECT(s, !err || (!memory[i].number && memory[i].weight == 0));
    THEN(err, lad_get(win, into_cells(s), s->next, lad_fields(lad_span(memory, s->n), number)));
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
    EXPECT(s, lad_win_free(&win) == LAD_OK);
    return err;
}

static lad_err put(scene *s, MPI_Win win, item *memory) {
    return lad_put(win, column(s), s->next, lad_fields(lad_span(memory, s->n), number));
}

static lad_err accumulate(scene *s, MPI_Win win, item *memory) {
    return lad_accumulate(win, lad_span(items, s->n), s->next, lad_span(memory, s->n), LAD_SUM);
}

SCENARIO(putting) { return with_window(s, put); }
SCENARIO(accumulating) { return with_window(s, accumulate); }
