/* Seeded random ownership and use, against a model that every rank works out for all. */
#include "arrays.h"

#include <stdlib.h>

enum { MOST_IDS = 3000 };

typedef enum { CONSECUTIVE, SCATTERED, MULTIPLES, HASHES, NUMBERINGS } numbering;

/// Row i has the id ids[i], and the value i.
typedef struct {
    size_t n;
    int64_t ids[MOST_IDS];
    int owners[MOST_IDS];
} model;

typedef struct {
    lad_index_map map;
    lad_vec(int64_t) used;
    lad_vec(long) rows; ///< of the model, for each local index
    lad_vec(long) used_rows;
} part;

static void deal_out(uint64_t *seed, model *m, bool in_runs) {
    const int idle = (int)draw(seed, (size_t)size + 1);
    for (size_t i = 0; i < m->n; i++) {
        const size_t owner = in_runs ? i * i * (size_t)size / (m->n * m->n) : draw(seed, (size_t)size);
        m->owners[i] = (int)owner == idle && size > 1 ? (idle ? idle - 1 : 1) : (int)owner;
    }
}

static void number_rows(uint64_t *seed, model *m, numbering how) {
    m->n = draw(seed, draw(seed, 4) ? 40 : MOST_IDS);
    for (size_t i = 0; i < m->n; i++)
        m->ids[i] = how == MULTIPLES ? (int64_t)i * size * 1024
                    : how == HASHES  ? (int64_t)(draw(seed, (size_t)1 << 50) << 13 | i)
                                     : (int64_t)i;
    deal_out(seed, m, how == CONSECUTIVE);
}

/// Its ghosts are found here by the plainest means.
static part make_part(uint64_t *own, const model *m, bool consecutive) {
    part p = {.map = {0}};
    lad_vec(int64_t) owned = {0};
    bool is_used[MOST_IDS] = {false};
    for (size_t k = 0; k < m->n; k++) {
        const size_t i = consecutive ? k : m->n - 1 - k;
        if (m->owners[i] == rank) CHECK(!lad_push(&owned, m->ids[i]) && !lad_push(&p.rows, (long)i));
    }
    for (size_t k = m->n && draw(own, 5) ? draw(own, 2 * m->n) : 0; k--;) {
        const size_t i = draw(own, m->n);
        is_used[i] = true;
        CHECK(!lad_push(&p.used, m->ids[i]) && !lad_push(&p.used_rows, (long)i));
    }
    CHECK_OK(consecutive ? lad_index_map_create(comm, owned.len, &p.used, &p.map)
                         : lad_index_map_adopt(comm, &owned, &p.used, &p.map));
    ptrdiff_t before = 0, ghosts = 0;
    for (size_t i = 0; i < m->n; i++) before += m->owners[i] < rank, ghosts += is_used[i] && m->owners[i] != rank;
    CHECK(p.map.owned == (ptrdiff_t)owned.len && p.map.ghosts == ghosts && p.map.first == before &&
          p.map.total == (ptrdiff_t)m->n);
    for (ptrdiff_t k = 0; k < p.map.ghosts; k++) {
        long i = 0;
        while (i < (long)m->n - 1 && m->ids[i] != p.map.ghost_ids[k]) i++;
        const long last = k ? p.rows.data[p.rows.len - 1] : 0;
        CHECK(is_used[i] &&
              (!k || m->owners[last] < m->owners[i] || (m->owners[last] == m->owners[i] && m->ids[last] < m->ids[i])));
        CHECK_OK(lad_push(&p.rows, i));
    }
    lad_vec_free(&owned);
    return p;
}

static void free_part(part *p) {
    CHECK_OK(lad_index_map_free(&p->map));
    lad_vec_free(&p->used);
    lad_vec_free(&p->rows);
    lad_vec_free(&p->used_rows);
}

typedef struct {
    uint64_t shared, own;
    model model;
    numbering how;
    part part;
    cell_kind kind;
} trial;

static void for_random_maps(size_t usual, void (*body)(trial *t, lad_plan *plan)) {
    static trial t;
    for (uint64_t seed = test_number("first", 0), n = trials(usual); n--; seed++) {
        check_context("seed %d", (int)seed);
        t.shared = seed, t.own = seed * 1000 + (uint64_t)rank;
        t.how = (numbering)(seed % NUMBERINGS);
        t.kind = (cell_kind)draw(&t.shared, 2);
        number_rows(&t.shared, &t.model, t.how);
        t.part = make_part(&t.own, &t.model, t.how == CONSECUTIVE);
        for (int pass = 0; pass < 3; pass++) body(&t, pass == 2 ? &(lad_plan){0} : NULL);
        CHECK_OK(lad_localize(&t.part.map, &t.part.used));
        for (size_t k = 0; k < t.part.used.len; k++)
            CHECK(t.part.rows.data[t.part.used.data[k]] == t.part.used_rows.data[k]);
        free_part(&t.part);
    }
}

/// The first `filled` rows have their values.
static array rows_of(trial *t, const part *p, ptrdiff_t filled) {
    const array a = random_array(&t->own, 1, &(ptrdiff_t){p->map.owned + p->map.ghosts}, t->kind);
    for (ptrdiff_t i = 0; i < filled; i++) set_cell(&a, (size_t)i, p->rows.data[i]);
    return a;
}

static void check_rows(const part *p, array *a, ptrdiff_t filled) {
    size_t wrong = 0;
    for (size_t i = 0; i < a->cells; i++)
        wrong += !cell_holds(a, i, (ptrdiff_t)i < filled ? p->rows.data[i] : UNTOUCHED);
    CHECK(wrong == 0);
    free_array(a);
}

static void fill_ghosts(trial *t, lad_plan *plan) {
    const lad_index_map *map = &t->part.map;
    array a = rows_of(t, &t->part, map->owned);
    CHECK_OK(lad_halo(comm, lad_on(map, view_of(&a)), .plan = plan));
    run_once(plan);
    check_rows(&t->part, &a, map->owned + map->ghosts);
}

TEST(ghost_rows_get_their_values) { for_random_maps(60, fill_ghosts); }

static void count_copies(trial *t, lad_plan *plan) {
    const part *p = &t->part;
    array a = rows_of(t, p, p->map.owned + p->map.ghosts);
    long copies[MOST_IDS] = {0};
    for (size_t i = 0; i < p->rows.len; i++) copies[p->rows.data[i]] = 1;
    MPI_Allreduce(MPI_IN_PLACE, copies, (int)t->model.n, MPI_LONG, MPI_SUM, comm);
    CHECK_OK(lad_halo_reduce(comm, lad_on(&p->map, view_of(&a)), LAD_SUM, .plan = plan));
    run_once(plan);
    for (size_t i = 0; i < a.cells; i++)
        CHECK(cell_holds(&a, i, p->rows.data[i] * ((ptrdiff_t)i < p->map.owned ? copies[p->rows.data[i]] : 1)));
    free_array(&a);
}

TEST(ghost_rows_are_added_to_their_owners) { for_random_maps(40, count_copies); }

static void move_rows(trial *t, lad_plan *plan) {
    static model other;
    const bool consecutive = t->how <= SCATTERED && draw(&t->shared, 2);
    other = t->model;
    deal_out(&t->shared, &other, consecutive);
    part q = make_part(&t->own, &other, consecutive);
    array a = rows_of(t, &t->part, t->part.map.owned), b = rows_of(t, &q, 0);
    CHECK_OK(lad_redistribute(comm, lad_on(&t->part.map, view_of(&a)), lad_on(&q.map, view_of(&b)), .plan = plan));
    run_once(plan);
    check_rows(&t->part, &a, t->part.map.owned);
    check_rows(&q, &b, q.map.owned);
    free_part(&q);
}

TEST(rows_move_by_id) { for_random_maps(24, move_rows); }

static void through_the_root(trial *t, lad_plan *plan) {
    if (t->how > SCATTERED) return;
    const lad_index_map *map = &t->part.map;
    const int root = (int)(t->model.n % (size_t)size);
    array a = rows_of(t, &t->part, map->owned), b = rows_of(t, &t->part, 0),
          whole = random_array(&t->own, 1, &map->total, t->kind);
    CHECK_OK(lad_collect(comm, lad_on(map, view_of(&a)), view_of(&whole), .root = root, .plan = plan));
    run_once(plan);
    for (size_t i = 0; i < whole.cells && rank == root; i++) CHECK(cell_holds(&whole, i, (long)i));
    CHECK_OK(lad_distribute(comm, view_of(&whole), lad_on(map, view_of(&b)), .root = root, .plan = plan));
    run_once(plan);
    check_rows(&t->part, &b, map->owned);
    free_array(&a);
    free_array(&whole);
}

TEST(rows_are_collected_in_the_order_of_their_ids) { for_random_maps(40, through_the_root); }
