#include "scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int numbers[MOST_N], grid[MOST_N][2], repeated[MOST_RANKS][MOST_N][2];
item items[MOST_N];

void fill_inputs(void) {
    for (int i = 0; i < MOST_N; i++) {
        numbers[i] = grid[i][0] = i;
        items[i] = (item){i, i / 2.0};
        for (int r = 0; r < MOST_RANKS; r++) repeated[r][i][0] = i;
    }
}

void scene_open(scene *s, MPI_Comm all) {
    MPI_Comm_size(all, &s->size);
    if (s->size > MOST_RANKS) abort();
    MPI_Cart_create(all, 1, &s->size, (const int[]){1}, 0, &s->comm);
    MPI_Comm_set_errhandler(s->comm, MPI_ERRORS_RETURN);
    MPI_Comm_rank(s->comm, &s->rank);
    MPI_Cart_shift(s->comm, 0, 1, &s->prev, &s->next);
}

void scene_close(scene *s) { MPI_Comm_free(&s->comm); }

lad_buf column(const scene *s) { return lad_slice(grid, lad_range(0, s->n), 0); }

lad_buf column_for_each(const scene *s) { return lad_slice(repeated, lad_range(0, s->size), lad_range(0, s->n), 0); }

lad_buf into_vector(scene *s, int copies) {
    s->copies = copies;
    return lad_buf_of(&s->out);
}

lad_buf into_cells(scene *s) {
    s->fills_cells = true;
    return lad_slice(s->cells, lad_range(0, s->n), 1);
}

void relent(const scene *s) {
    if (s->relent) s->relent();
}

enum { UNTOUCHED = -1, OLD_LENGTH = 3, OLD_FIRST = 700 };

static bool vector_is_right(const scene *s, lad_err err) {
    const bool filled = !err && s->copies;
    if (s->out.len != (size_t)(filled ? s->copies * s->n : OLD_LENGTH)) return false;
    for (int i = 0; (size_t)i < s->out.len; i++)
        if (s->out.data[i] != (filled ? i % s->n : OLD_FIRST + i)) return false;
    return true;
}

static bool cells_are_right(const scene *s, lad_err err) {
    const bool may_be_new = s->fills_cells && (!err || s->in_steps), may_be_old = !s->fills_cells || err;
    for (int i = 0; i < s->n; i++) {
        const int *row = s->cells[i];
        if (row[0] != UNTOUCHED || row[2] != UNTOUCHED) return false;
        if (!(may_be_new && row[1] == i) && !(may_be_old && row[1] == UNTOUCHED)) return false;
    }
    return true;
}

const char *play(const scenario *what, scene *s, int n, lad_err *err) {
    static _Thread_local char complaint[64];
    s->n = n;
    s->copies = s->mistake = 0;
    s->fills_cells = s->in_steps = false;
    memset(s->cells, UNTOUCHED, (size_t)n * sizeof *s->cells);
    if (lad_resize(&s->out, OLD_LENGTH)) abort();
    for (int i = 0; i < OLD_LENGTH; i++) s->out.data[i] = OLD_FIRST + i;

    if (s->stress) s->stress();
    *err = what->run(s);
    relent(s);

    const bool is_right = vector_is_right(s, *err) && cells_are_right(s, *err);
    lad_vec_free(&s->out);
    if (!s->mistake) return is_right ? NULL : "the output is wrong";
    (void)snprintf(complaint, sizeof complaint, "the EXPECT on line %d failed", s->mistake);
    return complaint;
}
