/* Rows and keys of other forms, and what is refused. */
#include "support/handles.h"
#include "support/job.h"

#include <complex.h>
#include <math.h>

typedef struct {
    unsigned char name[12];
    int id;
} person;
LAD_STRUCT(person, name, id);

TEST(a_struct_is_compared_number_by_number) {
    lad_vec(person) people = {0};
    for (int i = 0; i < 100; i++) {
        person p = {.id = -(i * size + rank)};
        (void)snprintf((char *)p.name, sizeof p.name, "name %d", i / 50 ? 2 : 10);
        lad_push(&people, p);
    }
    CHECK(!lad_sort(comm, &people) && people.len == 100);
    for (int i = 0; i < 100; i++) {
        const int place = 100 * rank + i, half = 50 * size;
        CHECK(people.data[i].id == (place < half ? place + 1 - half : place + 1 - 3 * half));
    }
    lad_vec_free(&people);
}

TEST(an_array_that_has_its_share_is_sorted_by_rows) {
    const int back = size - 1 - rank;
    int table[2][3] = {{back, 1, 7}, {back, 0, 8}};
    CHECK(!lad_sort(comm, table) && CHECK_VALUES(int, table, rank, 0, 8, rank, 1, 7));
    CHECK(!lad_sort_by(comm, table, lad_slice(table, LAD_ALL, lad_range(0, 2)), .descending = true));
    CHECK_VALUES(int, table, back, 1, 7, back, 0, 8);
    CHECK(!lad_sort(comm, lad_slice(table, LAD_ALL, 0)) && CHECK_VALUES(int, table, rank, 1, 7, rank, 0, 8));
}

TEST(keys_may_be_a_zip_or_any_view_of_the_rows) {
    lad_vec(short) a = {0};
    lad_vec(float) b = {0};
    for (int i = 0; rank == 0 && i < 2 * size; i++) lad_push(&a, (short)(i / 2)), lad_push(&b, (float)-i);
    const lad_buf both[] = {lad_buf_of(&a), lad_buf_of(&b)};
    CHECK(!lad_sort_by(comm, lad_zip(both, 2), lad_zip(both, 2)) && a.len == 2 && b.len == 2);
    CHECK(a.data[0] == rank && a.data[1] == rank && b.data[0] == (float)(-2 * rank - 1));
    CHECK(!lad_sort_by(comm, &b, lad_pick(&b, ((int[]){1, 0}))) && b.data[0] == (float)(2 * (rank + 1 - size)));
    lad_vec_free(&a), lad_vec_free(&b);
}

typedef struct {
    int id;
    unsigned char cost;
} task;
LAD_STRUCT(task, id, cost);

TEST(weights_may_be_integers_in_the_rows) {
    lad_vec(task) tasks = {0};
    for (int i = 0; rank == size - 1 && i <= 3 * (size - 1); i++) lad_push(&tasks, {i, i ? 1 : 3});
    CHECK(!lad_balance_by(comm, &tasks, lad_fields(&tasks, cost)) && tasks.len == (rank ? 3U : 1U));
    CHECK(tasks.data[tasks.len - 1].id == 3 * rank);
    lad_vec_free(&tasks);
}

TEST(bad_calls_fail_on_all_ranks_and_change_nothing) {
    const bool last = rank == size - 1;
    lad_vec(int) v = {0};
    lad_vec(double) other = {0};
    lad_push(&v, 9 - rank), lad_push(&v, 0);
    const double complex phases[2] = {0};
    const double weights[3] = {1, last ? -1 : 1, 1}, undefined[2] = {last ? NAN : 1}, pairs[2][2] = {{0}};
    const lad_buf two[] = {lad_buf_of(&v), lad_buf_of(&v)};
    CHECK_FAILS(lad_sort_by(comm, &v, lad_span(weights, 2 + last)), LAD_ERR_SIZE, "has 3 keys, but '&v' has 2 rows");
    CHECK_FAILS(lad_sort(comm, lad_fields(((task[]){{0}}), id)), LAD_ERR_BUFFER, "without the other fields");
    CHECK_FAILS(lad_sort_by(comm, &v, phases), LAD_ERR_TYPE, "which has no order");
    CHECK_FAILS(lad_sort_by(comm, &v, lad_join(two, 2)), LAD_ERR_BUFFER, "write lad_zip");
    CHECK_FAILS(lad_balance_by(comm, &v, lad_span(weights, 2)), LAD_ERR_RANGE, "gives row 1 the weight -1");
    CHECK_FAILS(lad_balance_by(comm, &v, undefined), LAD_ERR_RANGE, "gives row 0 the weight nan");
    CHECK_FAILS(lad_balance_by(comm, &v, weights), LAD_ERR_SIZE, "'weights' has 3 weights");
    CHECK_FAILS(lad_balance_by(comm, &v, pairs), LAD_ERR_TYPE, "a weight is one real number");
    if (size > 1) {
        CHECK_FAILS(lad_sort(comm, &v, .descending = last), LAD_ERR_MISMATCH, "calls lad_sort with .descending");
        CHECK_FAILS(lad_sort(comm, last ? lad_buf_of(&other) : two[0]), LAD_ERR_TYPE, "has rows of 1 double");
        CHECK_FAILS(lad_sort_by(comm, &v, last ? lad_buf_of(undefined) : two[0]), LAD_ERR_TYPE, "has keys of");
        CHECK_FAILS(lad_sort(comm, lad_span(v.data, last ? 2 : 0)), LAD_ERR_SIZE, "only a vector");
        CHECK(last ? lad_balance(comm, &v) : lad_sort(comm, &v));
    }
    CHECK(v.len == 2 && v.data[0] == 9 - rank);
    lad_vec_free(&v);
}

/// The padding makes it the most costly form: the rows cannot be sorted where they lie.
TEST_ALONE(a_sort_needs_twice_the_rows) {
    enum { N = 4 << 20, SLACK_KIB = 8 << 10 };
    job_begin(MPI_THREAD_SINGLE);
    lad_vec(task) tasks = {0};
    uint64_t seed = (uint64_t)rank;
    CHECK_OK(lad_resize(&tasks, N));
    for (size_t i = 0; i < N; i++) tasks.data[i].id = (int)draw(&seed, N);
    const long before = peak_kib();
    CHECK_OK(lad_sort_by(comm, &tasks, lad_fields(&tasks, id)));
    CHECK(peak_kib() - before <= 2L * N * (long)(sizeof(int) + 1) / 1024 + SLACK_KIB);
    lad_vec_free(&tasks);
    job_end();
}
