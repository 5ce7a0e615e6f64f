/* Receives with .op: blocking, in a group and in a plan. */
#include "ring.h"

#include <stdlib.h>

enum { BLOCKING, GROUPED, PLANNED, WAYS };

static void combine(int way, lad_buf in, lad_buf out, const lad_op *op) {
    lad_plan plan = {0}, *p = way == PLANNED ? &plan : NULL;
    check_context("way %d", way);
    CHECK_OK(lad_send(comm, in, next, .async = p ? NULL : &sends, .plan = p));
    CHECK_OK(lad_recv(comm, out, prev, .op = op, .async = way == GROUPED ? &sends : NULL, .plan = p));
    CHECK_OK(lad_wait(&sends));
    if (p) CHECK(!lad_commit(comm, p) && !lad_execute(p) && !lad_plan_free(p));
}

TEST(a_pick_may_repeat_an_index) {
    enum { ROWS = 50, N = 9000 };
    static int rows[N];
    static double values[N][3];
    static short narrow[N];
    uint64_t seed = 3;
    for (int way = 0; way < WAYS; way++) {
        double sums[ROWS][3] = {{0}}, expected[ROWS][3] = {{0}};
        short most[ROWS] = {0}, expected_most[ROWS] = {0}, last[ROWS] = {0}, expected_last[ROWS] = {0};
        for (int i = 0; i < N; i++) {
            rows[i] = (int)draw(&seed, ROWS);
            for (int k = 0; k < 3; k++) expected[rows[i]][k] += values[i][k] = 1.0 / (double)(1 + draw(&seed, 1000));
            expected_last[rows[i]] = narrow[i] = (short)draw(&seed, 30000);
            if (narrow[i] > expected_most[rows[i]]) expected_most[rows[i]] = narrow[i];
        }
        combine(way, lad_buf_of(values), lad_pick(sums, rows), LAD_SUM);
        combine(way, lad_buf_of(narrow), lad_pick(most, rows), LAD_MAX);
        combine(way, lad_buf_of(narrow), lad_pick(last, rows), LAD_REPLACE);
        for (int i = 0; i < ROWS; i++)
            CHECK(sums[i][0] == expected[i][0] && sums[i][2] == expected[i][2] && most[i] == expected_most[i] &&
                  last[i] == expected_last[i]);
    }
}

typedef struct {
    char tag;
    int digits;
} number;
LAD_STRUCT(number, tag, digits);
static void append(number *left, const number *right) { left->digits = 10 * left->digits + right->digits; }
LAD_OP(appending, number, append);

TEST(what_is_there_comes_first) {
    static const number digits[] = {{0, 2}, {0, 3}, {0, 4}};
    for (int way = 0; way < WAYS; way++) {
        number numbers[] = {{'a', 1}, {'b', 9}};
        combine(way, lad_buf_of(digits), lad_pick(numbers, ((int[]){0, 1, 0})), appending);
        CHECK(numbers[0].digits == 124 && numbers[1].digits == 93 && numbers[1].tag == 'b');
    }
}

TEST(a_plan_combines_in_the_order_of_its_receives) {
    number mine = {0, 1 + rank}, all = {0, 0};
    int expected = 0;
    lad_plan plan = {0};
    for (int peer = size; peer-- > 0; expected = 10 * expected + 1 + peer)
        CHECK_OK(lad_sendrecv(comm, &mine, peer, &all, peer, .op = appending, .plan = &plan));
    CHECK(!lad_commit(comm, &plan) && !lad_execute(&plan) && !lad_plan_free(&plan) && all.digits == expected);
}

TEST(views_joins_and_vectors_are_combined) {
    enum { N = 7001 };
    static int ones[N][3], cells[N][5];
    static const float half[] = {0.5F};
    for (int way = 0; way < WAYS; way++) {
        float total = 1;
        lad_vec(int) vector = {(int[]){5, 6}, 2, 2};
        fill(*ones, 3 * (size_t)N, 0), fill(*cells, 5 * (size_t)N, 0);
        const lad_buf in[] = {lad_buf_of(half), lad_buf_of(ones)},
                      out[] = {lad_buf_of(&total), lad_slice(cells, LAD_ALL, lad_range(1, 4))};
        combine(way, lad_join(in, 2), lad_join(out, 2), LAD_SUM);
        combine(way, lad_span(&ones[1][0], 2), lad_buf_of(&vector), LAD_PROD);
        int wrong = 0;
        for (int i = 0; i < 5 * N; i++) wrong += cells[i / 5][i % 5] != i + (i % 5 % 4 ? 3 * (i / 5) + i % 5 - 1 : 0);
        CHECK(total == 1.5F && !wrong && vector.data[0] == 15 && vector.data[1] == 24);
    }
}

TEST(bad_combinations_are_refused) {
    double x[2] = {1, 1};
    lad_vec(double) v = {0};
    CHECK_FAILS(lad_recv(comm, x, prev, .op = LAD_BOR), LAD_ERR_OP, "means nothing");
    CHECK_FAILS(lad_recv(comm, x, prev, .op = appending), LAD_ERR_OP, "takes number");
    CHECK_FAILS(lad_recv(comm, &v, prev, .op = LAD_SUM, .resize = LAD_APPEND), LAD_ERR_ARG, "no .resize");
    POST(lad_value(2.0), next);
    CHECK_OK(lad_recv(comm, x, prev, .op = LAD_SUM, .partial = true));
    CHECK_VALUES(double, x, 3, 1);
}
