#include "support/job.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

static bool is_same(double a, double b) { return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b); }

static void upset_arithmetic(void) {
    fesetround(FE_UPWARD);
#ifdef __x86_64__
    enum { SUBNORMALS_ARE_ZERO = 0x8040 };
    _mm_setcsr(_mm_getcsr() | SUBNORMALS_ARE_ZERO);
#endif
}

static void check_case_of(const double *expected, lad_buf x, lad_buf y) {
    for (int upset = 0; upset < 2; upset++) {
        if (upset) upset_arithmetic();
        const double sum = lad_exact_sum(comm, x), dot = lad_exact_dot(comm, x, y);
        CHECK(fegetround() == (upset ? FE_UPWARD : FE_TONEAREST));
        fesetenv(FE_DFL_ENV);
        CHECK(is_same(sum, expected[0]) && is_same(dot, expected[1]));
    }
}

TEST_ALONE(sums_are_those_of_python) {
    job_begin(MPI_THREAD_SINGLE);
    FILE *file = fopen(test_option("file", ""), "rb");
    lad_vec(double) numbers = {0};
    int cases = 0;
    for (double head[3]; CHECK(file) && fread(head, sizeof head, 1, file); cases++) {
        const ptrdiff_t n = (ptrdiff_t)head[0], first = rank < n ? rank : n;
        check_context("case %d, of %td numbers", cases, n);
        CHECK_OK(lad_resize(&numbers, 2 * n + 1));
        CHECK(fread(numbers.data, sizeof(double), 2 * (size_t)n, file) == 2 * (size_t)n);
        const double *x = numbers.data, *y = x + n;
        const lad_share_range own = lad_share(n, size, rank);
        check_case_of(head + 1, lad_span(x + own.start, own.count), lad_span(y + own.start, own.count));
        check_case_of(head + 1, lad_slice(lad_span(x, n), lad_step(first, n, size)),
                      lad_slice(lad_span(y, n), lad_step(first, n, size)));
    }
    CHECK(cases > 200 && fclose(file) == 0);
    lad_vec_free(&numbers);
    job_end();
}

TEST(floats_are_widened_first) {
    const float x[] = {0x1p100F, 1 + 0x1p-23F, -0x1p100F, 0x1p-149F};
    const double twos[] = {2, 2, 2, 0};
    CHECK(lad_exact_sum(comm, x) == size * (1 + 0x1p-23));
    CHECK(lad_exact_sum(comm, lad_slice(x, lad_range(3, 4))) == size * 0x1p-149);
    CHECK(lad_exact_dot(comm, lad_span(x + 1, 1), lad_span(x + 1, 1)) == size * (1 + 0x1p-22 + 0x1p-46));
    CHECK(lad_exact_dot(comm, x, twos) == size * (2 + 0x1p-22));
}

TEST(ghosts_do_not_count) {
    enum { ROWS = 70, COLUMNS = 130 };
    lad_grid g;
    CHECK_OK(lad_grid_create(comm, lad_shape(ROWS, COLUMNS), &g, .width = 2));
    double *u = lad_grid_alloc(&g, sizeof *u);
    for (ptrdiff_t i = 0; i < g.local[0] * g.local[1]; i++) u[i] = 0.1;
    CHECK(lad_exact_sum(comm, lad_on(&g, u)) == ROWS * COLUMNS * 0.1);
    CHECK(lad_exact_dot(comm, lad_on(&g, u), lad_on(&g, u)) == ROWS * COLUMNS * (0.1 * 0.1));
    CHECK_OK(lad_grid_free(&g));
    free(u);
}

typedef struct __attribute__((packed)) {
    char kind;
    double value[2];
} unaligned;
LAD_STRUCT(unaligned, kind, value);

TEST(fields_need_no_alignment) {
    const unaligned items[] = {{'a', {1e300, 1}}, {'b', {-1e300, 2}}};
    CHECK(lad_exact_sum(comm, lad_fields(items, value)) == 3 * size);
    CHECK(lad_exact_sum(comm, lad_fields(lad_span(items, 1), value)) == 1e300 * size);
}

TEST(several_sums_take_one_call) {
    const double x[] = {1e16, 1, -1e16}, y[] = {1, 3, 1};
    const float z[] = {0.5F, 0.25F};
    const lad_buf a[] = {lad_buf_of(x), lad_buf_of(y), lad_buf_of(z)}, b[] = {a[1], a[1], a[2]};
    lad_vec(double) sums = {0};
    double dots[3][2] = {{0}};
    lad_group group = {0};
    CHECK_OK(lad_exact_sums(comm, lad_join(a, 3), &sums));
    CHECK(sums.len == 3 && CHECK_VALUES(double, sums.data, size, 5 * size, 0.75 * size));
    CHECK_OK(lad_exact_dots(comm, lad_join(a, 3), lad_join(b, 3), lad_slice(dots, LAD_ALL, 1), .async = &group));
    CHECK_OK(lad_wait(&group));
    CHECK_VALUES(double, dots, 0, 3 * size, 0, 11 * size, 0, 0.3125 * size);
    CHECK(lad_exact_sum(comm, lad_join(a, 2)) == 6 * size);
    CHECK(!lad_exact_sums(comm, lad_join(a, 0), &sums) && sums.len == 0);
    lad_vec_free(&sums);
}

static lad_err error_of(double sum) { return isnan(sum) ? lad_last_error()->code : LAD_OK; }

TEST(bad_sums_are_refused) {
    const int whole[2] = {1, 2};
    const double x[2] = {1, 2}, y[3] = {0};
    double two[2] = {7, 7};
    float narrow[2];
    const lad_buf pair[] = {lad_buf_of(x), lad_buf_of(y)}, mixed[] = {lad_buf_of(x), lad_buf_of(whole)};
    CHECK_FAILS(error_of(lad_exact_sum(comm, whole)), LAD_ERR_TYPE, "'whole' holds int, but an exact sum takes");
    CHECK_FAILS(error_of(lad_exact_dot(comm, x, y)), LAD_ERR_SIZE, "'x' has 2 numbers, but 'y' has 3");
    CHECK_FAILS(lad_exact_sums(comm, x, two), LAD_ERR_BUFFER, "'x' must be a lad_join");
    CHECK_FAILS(lad_exact_sums(comm, lad_join(mixed, 2), two), LAD_ERR_TYPE, "member 1");
    CHECK_FAILS(lad_exact_sums(comm, lad_join(pair, 1), two), LAD_ERR_SIZE, "'two' holds 2 double");
    CHECK_FAILS(lad_exact_sums(comm, lad_join(pair, 2), narrow), LAD_ERR_TYPE, "the sums are double");
    CHECK_FAILS(lad_exact_dots(comm, lad_join(pair, 2), lad_join(pair, 1), two), LAD_ERR_SIZE, "has 1 members");
    if (test_is_checked() && size > 1)
        CHECK(lad_exact_sums(comm, lad_join(pair, rank ? 1 : 2), lad_span(two, rank ? 1 : 2)) != LAD_OK);
    CHECK(two[0] == 7);
}
