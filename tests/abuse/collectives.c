/* Scenarios of collectives and reductions. All ranks give the same numbers, so their maximum is those too. */
#include "scene.h"

static int at_root(const scene *s, int copies) { return s->rank ? 0 : copies; }

/// `b` in this many blocks of n.
static lad_buf in_parts(const scene *s, lad_buf b, int blocks) {
    return lad_parts(b, lad_strided(&s->n, 1, &blocks, (const int[]){0}));
}

static lad_err finish(scene *s, lad_group *group, lad_err err) {
    EXPECT(s, lad_pending(group) == !err);
    THEN(err, lad_wait(group));
    EXPECT(s, !group->state);
    return err;
}

SCENARIO(bcast) { return lad_bcast(s->comm, s->rank ? into_cells(s) : column(s)); }
SCENARIO(bcastv) { return lad_bcastv(s->comm, s->rank ? into_vector(s, 1) : column(s)); }
SCENARIO(gather) { return lad_gather(s->comm, column(s), into_vector(s, at_root(s, s->size))); }
SCENARIO(gatherv) { return lad_gatherv(s->comm, column(s), into_vector(s, at_root(s, s->size))); }
SCENARIO(allgather) { return lad_allgather(s->comm, column(s), into_vector(s, s->size)); }
SCENARIO(scatter) { return lad_scatter(s->comm, column_for_each(s), into_cells(s)); }
SCENARIO(scatterv) { return lad_scatterv(s->comm, column_for_each(s), into_vector(s, 1)); }
SCENARIO(alltoall) { return lad_alltoall(s->comm, column_for_each(s), into_vector(s, s->size)); }

SCENARIO(allgatherv_with_counts) {
    lad_vec(size_t) counts = {0}, displs = {0};
    const lad_err err =
        lad_allgatherv(s->comm, column(s), into_vector(s, s->size), .recv_counts = &counts, .recv_displs = &displs);
    EXPECT(s, err || (counts.len == (size_t)s->size && *counts.data == (size_t)s->n && displs.len == counts.len));
    lad_vec_free(&counts);
    lad_vec_free(&displs);
    return err;
}

SCENARIO(alltoallv) {
    return lad_alltoallv(s->comm, in_parts(s, column_for_each(s), s->size), into_vector(s, s->size));
}

SCENARIO(alltoallv_of_buckets) {
    lad_vec(int) buckets[MOST_RANKS];
    for (int i = 0; i < s->size; i++) buckets[i] = (lad_vec(int)){numbers, (size_t)s->n, (size_t)s->n};
    return lad_alltoallv(s->comm, lad_buckets(buckets, s->size), into_vector(s, s->size), .sparse = true);
}

SCENARIO(alltoallv_in_the_background) {
    lad_group group = {0};
    return finish(s, &group,
                  lad_alltoallv(s->comm, in_parts(s, column_for_each(s), s->size),
                                in_parts(s, into_vector(s, s->size), s->size), .async = &group, .large = true));
}

SCENARIO(barrier_in_the_background) {
    lad_group group = {0};
    return finish(s, &group, lad_barrier(s->comm, .async = &group));
}

SCENARIO(neighbor_allgather) { return lad_neighbor_allgather(s->comm, column(s), into_vector(s, 2)); }

SCENARIO(neighbor_alltoallv) {
    const lad_buf twice = lad_slice(repeated, lad_range(0, 2), lad_range(0, s->n), 0);
    return lad_neighbor_alltoallv(s->comm, in_parts(s, twice, 2), into_vector(s, 2));
}

static lad_err shuffle_to_next(scene *s, bool sparse) {
    short ranks[MOST_N];
    for (int i = 0; i < s->n; i++) ranks[i] = (short)s->next;
    return lad_shuffle(s->comm, column(s), lad_span(ranks, s->n), into_vector(s, 1), .sparse = sparse);
}

SCENARIO(shuffle) { return shuffle_to_next(s, false); }
SCENARIO(sparse_shuffle) { return shuffle_to_next(s, true); }

SCENARIO(reduce) { return lad_reduce(s->comm, column(s), into_vector(s, at_root(s, 1)), LAD_MAX); }
SCENARIO(allreduce) { return lad_allreduce(s->comm, column(s), into_cells(s), LAD_MAX); }

SCENARIO(reduce_scatter) { return lad_reduce_scatter(s->comm, column_for_each(s), into_vector(s, 1), LAD_MAX); }

SCENARIO(exscan) {
    item sums[MOST_N] = {{.number = -1}};
    const lad_err err = lad_exscan(s->comm, lad_span(items, s->n), lad_span(sums, s->n), LAD_SUM);
    EXPECT(s, err ? sums->number == -1 : !sums->number && sums[s->n - 1].weight == s->rank * items[s->n - 1].weight);
    return err;
}

SCENARIO(scan_of_structs_in_the_background) {
    item most[MOST_N];
    lad_group group = {0};
    const lad_err err =
        finish(s, &group, lad_scan(s->comm, lad_span(items, s->n), lad_span(most, s->n), LAD_MAX, .async = &group));
    return err ? err : lad_copy(lad_fields(lad_span(most, s->n), number), into_vector(s, 1));
}

static void add_items(item *left, const item *right) {
    *left = (item){left->number + right->number, left->weight + right->weight};
}
LAD_OP(adding, item, add_items);

SCENARIO(a_user_operation) {
    item sum = {-1, -1};
    const lad_err err = lad_allreduce(s->comm, lad_span(&items[s->n - 1], 1), &sum, adding);
    EXPECT(s, sum.number == (err ? -1 : s->size * (s->n - 1)));
    return err;
}

/// Its operation is made and freed with the type.
SCENARIO(reducing_a_run_time_type) {
    const lad_type *pair = NULL;
    item least[2] = {{-1, -1}};
    lad_err err = lad_type_contiguous(2, lad_type_of(item), &pair);
    THEN(err, lad_allreduce(s->comm, lad_typed(items, 1, pair), lad_typed(least, 1, pair), LAD_MIN));
    EXPECT(s, err ? least->number == -1 : least->number == 0 && least[1].weight == 0.5);
    lad_type_free(&pair);
    return err;
}
