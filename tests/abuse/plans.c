/* Scenarios that set something up first: plans, halos and communicators. */
#include "scene.h"

#include <string.h>

static lad_err end_plan(scene *s, lad_plan *plan, lad_err err) {
    relent(s);
    EXPECT(s, lad_plan_free(plan) == LAD_OK && !plan->state);
    return err;
}

SCENARIO(a_plan) {
    lad_vec(int) head = {numbers, 5, 5};
    const lad_buf halves[] = {lad_buf_of(&head), lad_slice(column(s), lad_range(5, s->n))};
    lad_plan plan = {0};
    int rank = -1;
    lad_err err = lad_send(s->comm, lad_join(halves, 2), s->next, .plan = &plan);
    THEN(err, lad_recv(s->comm, into_cells(s), s->prev, .plan = &plan));
    THEN(err, lad_sendrecv(s->comm, lad_value(s->rank), s->prev, &rank, s->next, .tag = 1, .plan = &plan));
    THEN(err, lad_commit(s->comm, &plan));
    THEN(err, lad_execute(&plan));
    EXPECT(s, rank == (err ? -1 : s->next));
    return end_plan(s, &plan, err);
}

SCENARIO(a_rebound_plan) {
    int first[MOST_N] = {0}, second[MOST_N] = {0};
    lad_plan plan = {0};
    lad_err err =
        lad_sendrecv(s->comm, lad_span(numbers, s->n), s->next, lad_span(first, s->n), s->prev, .plan = &plan);
    THEN(err, lad_commit(s->comm, &plan));
    THEN(err, lad_execute(&plan));
    THEN(err, lad_rebind(&plan, first, second));
    THEN(err, lad_execute(&plan));
    THEN(err, lad_copy(lad_span(second, s->n), into_vector(s, 1)));
    return end_plan(s, &plan, err);
}

/// One real row between two ghosts, with gaps.
static lad_err exchange_halo(scene *s, lad_plan *plan) {
    int u[3][MOST_N][2];
    memset(u, 0, sizeof u);
    memcpy(u[1], grid, sizeof grid);
    lad_err err = lad_halo(s->comm, lad_slice(u, LAD_ALL, lad_range(0, s->n), 0), .plan = plan);
    if (plan) THEN(err, lad_commit(s->comm, plan));
    if (plan) THEN(err, lad_execute(plan));
    for (int i = 0; i < s->n; i++) EXPECT(s, u[0][i][0] == (err ? 0 : i) && u[2][i][0] == u[0][i][0]);
    return err;
}

SCENARIO(a_halo) { return exchange_halo(s, NULL); }

SCENARIO(a_planned_halo) {
    lad_plan plan = {0};
    return end_plan(s, &plan, exchange_halo(s, &plan));
}

/// The numbers go out in blocks, to the last rank, and from there to every rank in turn.
SCENARIO(a_grid) {
    lad_grid even, last;
    int local[MOST_N + 2] = {0}, whole[MOST_N] = {0};
    lad_err err = lad_grid_create(s->comm, lad_shape(s->n), &even, .width = 1);
    last = (lad_grid){0};
    THEN(err, lad_grid_adopt(s->comm, lad_shape(0), lad_shape(s->rank == s->size - 1 ? s->n : 0), &last));
    THEN(err, lad_distribute(s->comm, column(s), lad_on(&even, &local[0])));
    THEN(err, lad_halo_reduce(s->comm, lad_on(&even, &local[0]), LAD_MAX));
    THEN(err, lad_redistribute(s->comm, lad_on(&even, &local[0]), lad_on(&last, &whole[0])));
    for (int root = 0; root < s->size; root++)
        THEN(err, lad_collect(s->comm, lad_on(&last, &whole[0]), into_cells(s), .root = root));
    s->in_steps = true;
    relent(s);
    EXPECT(s, !lad_grid_free(&even) && !lad_grid_free(&last));
    return err;
}

/// The last rank owns the numbers, backwards, and the others have them all as ghosts.
SCENARIO(an_index_map) {
    lad_index_map map;
    int ids[MOST_N], values[MOST_N] = {0}, twice[MOST_N] = {0};
    const int owned = s->rank == s->size - 1 ? s->n : 0;
    for (int i = 0; i < s->n; i++) ids[i] = 7 * (values[s->n - 1 - i] = i);
    const lad_buf arrays[] = {lad_span(values, s->n), lad_span(twice, s->n)};
    lad_err err = lad_index_map_adopt(s->comm, lad_slice(lad_span(ids, owned), lad_step(owned - 1, -1, -1)),
                                      lad_span(ids, s->n), &map);
    THEN(err, lad_halo(s->comm, lad_on(&map, lad_zip(arrays, 2))));
    THEN(err, lad_localize(&map, lad_span(ids, s->n)));
    THEN(err, lad_copy(lad_pick(arrays[0], lad_span(ids, s->n)), into_vector(s, 1)));
    relent(s);
    EXPECT(s, !lad_index_map_free(&map));
    return err;
}

/// The communicator's private copy is made by the first call that needs it, and goes with it.
SCENARIO(a_new_communicator) {
    MPI_Comm kept = s->comm;
    MPI_Comm_dup(kept, &s->comm);
    const lad_err err = a_plan(s);
    MPI_Comm_free(&s->comm);
    s->comm = kept;
    return err;
}
