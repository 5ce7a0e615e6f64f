/* NaN and the signs of zero in minima and maxima: the same answer on every rank, wherever the odd value is. */
#include "support/job.h"

#include <math.h>

enum { LONG = 1000 };

static bool same(long double a, long double b) { return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b); }

/// Element i on rank r. Each kind of odd value comes from each rank in turn.
static double number(int r, int i) {
    const bool odd = i / 6 % size == r;
    switch (i % 6) {
    case 0: return odd ? (double)NAN : r;
    case 1: return odd ? -NAN : -INFINITY;
    case 2: return odd ? 0.0 : -0.0;
    case 3: return odd ? -0.0 : 0.0;
    case 4: return odd ? INFINITY : -1.5 * r;
    default: return odd ? -100 : r - 0.5;
    }
}

/// Over the first `ranks` ranks.
static double extreme(bool greater, int ranks, int i) {
    double best = number(0, i);
    for (int r = 1; r < ranks && !isnan(best); r++) {
        const double x = number(r, i);
        const bool above = x > best || (x == best && signbit(best)), below = x < best || (x == best && signbit(x));
        if (isnan(x) || (greater ? above : below)) best = x;
    }
    return best;
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define TRY_TYPE(name, T)                                                                                          \
    static void check_##name(const T *got, int n, int step, bool greater, int ranks, int first) {                  \
        for (int i = 0; i < n; i++) CHECK(same(got[(ptrdiff_t)i * step], extreme(greater, ranks, first + i)));     \
    }                                                                                                              \
    static void try_##name(bool greater, int first, int n) {                                                       \
        static T in[LONG], out[LONG], wide[LONG][2];                                                               \
        const lad_op *op = greater ? LAD_MAX : LAD_MIN;                                                            \
        const lad_buf from = lad_span(in, n), to = lad_span(out, n), column = lad_slice(wide, lad_range(0, n), 0); \
        lad_group group = {0};                                                                                     \
        check_context("%d " #T " from %d, %s", n, first, greater ? "max" : "min");                                 \
        for (int i = 0; i < n; i++) in[i] = wide[i][0] = (T)number(rank, first + i);                               \
        CHECK_OK(lad_allreduce(comm, from, to, op));                                                               \
        check_##name(out, n, 1, greater, size, first);                                                             \
        CHECK_OK(lad_allreduce(comm, column, column, op, .async = &group) || lad_wait(&group));                    \
        check_##name(wide[0], n, 2, greater, size, first);                                                         \
        CHECK_OK(lad_scan(comm, from, to, op));                                                                    \
        check_##name(out, n, 1, greater, rank + 1, first);                                                         \
        CHECK_OK(lad_exscan(comm, from, to, op));                                                                  \
        check_##name(out, rank ? n : 0, 1, greater, rank, first);                                                  \
        CHECK_OK(lad_reduce(comm, from, to, op, .root = size - 1));                                                \
        check_##name(out, rank == size - 1 ? n : 0, 1, greater, size, first);                                      \
        CHECK_OK(lad_reduce_scatter(comm, lad_span(in, n / size * size), lad_span(out, n / size), op));            \
        check_##name(out, n / size, 1, greater, size, first + n / size * rank);                                    \
        CHECK(same(in[0], number(rank, first)));                                                                   \
    }                                                                                                              \
    TEST(name) {                                                                                                   \
        for (int greater = 0; greater < 2; greater++) {                                                            \
            try_##name(greater, 6 * size - 9 + 9 * (size == 1), 12);                                               \
            try_##name(greater, 0, LONG);                                                                          \
        }                                                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

TRY_TYPE(floats, float)
TRY_TYPE(doubles, double)
TRY_TYPE(long_doubles, long double)
#ifdef __FLT16_MANT_DIG__
__extension__ typedef _Float16 half;
TRY_TYPE(halves, half)
#endif

TEST(one_number) {
    for (int i = 0; i < 12; i++) {
        CHECK(same(lad_max(comm, number(rank, i)), extreme(true, size, i)));
        CHECK(same(lad_min(comm, (float)number(rank, i)), extreme(false, size, i)));
    }
}

typedef struct {
    double value;
    int index;
} located;
LAD_STRUCT(located, value, index);

TEST(fields_of_a_struct) {
    located x = {number(rank, 0), rank};
    CHECK_OK(lad_allreduce(comm, &x, &x, LAD_MAX));
    CHECK(isnan(x.value) && x.index == size - 1);
}

TEST(locations) {
    const int last = size - 1;
    const located in[3] = {
        {rank >= last - 1 ? NAN : 1, last - rank + 5}, {rank == last ? -0.0 : 0.0, rank}, {rank ? -0.0 : 0.0, -rank}};
    located least[3], most[3];
    CHECK_OK(lad_allreduce(comm, in, least, LAD_MINLOC));
    CHECK_OK(lad_allreduce(comm, in, most, LAD_MAXLOC));
    CHECK(isnan(least[0].value) && least[0].index == 5 && isnan(most[0].value) && most[0].index == 5);
    CHECK(same(least[1].value, -0.0) && least[1].index == last);
    CHECK(same(most[2].value, 0.0) && most[2].index == 0);
}
