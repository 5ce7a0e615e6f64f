/* Exact sums against plain ones, and lad_sort against a sample sort on plain MPI. Run it on two ranks.
 * Usage: bench-algorithms [PARTS]   PARTS is like "es": exact sums, sorting. */
#include "race.h"
#include "sample_sort.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

LAD_STRUCT(record, key, payload);

static MPI_Comm comm;
static int rank;

static uint64_t random_bits(void) {
    static uint64_t state;
    uint64_t z = (state += UINT64_C(0x9E3779B97F4A7C15)) ^ (uint64_t)rank << 56;
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

typedef struct {
    size_t n;
    double *x, *y, result;
    bool dot;
} terms;

static void sum_exactly(void *context) {
    terms *t = context;
    t->result = t->dot ? lad_exact_dot(comm, lad_span(t->x, t->n), lad_span(t->y, t->n))
                       : lad_exact_sum(comm, lad_span(t->x, t->n));
}

static void sum_in_order(void *context) {
    terms *t = context;
    double sum = 0;
    if (t->dot)
        for (size_t i = 0; i < t->n; i++) sum += t->x[i] * t->y[i];
    else
        for (size_t i = 0; i < t->n; i++) sum += t->x[i];
    MPI_Allreduce(&sum, &t->result, 1, MPI_DOUBLE, MPI_SUM, comm);
}

static void sum_in_lanes(void *context) {
    enum { LANES = 32 };
    terms *t = context;
    double lanes[LANES] = {0}, sum = 0;
    const size_t whole = t->n / LANES * LANES;
    for (size_t i = 0; i < whole && t->dot; i += LANES)
        for (size_t k = 0; k < LANES; k++) lanes[k] += t->x[i + k] * t->y[i + k];
    for (size_t i = 0; i < whole && !t->dot; i += LANES)
        for (size_t k = 0; k < LANES; k++) lanes[k] += t->x[i + k];
    for (size_t i = whole; i < t->n; i++) sum += t->dot ? t->x[i] * t->y[i] : t->x[i];
    for (size_t k = 0; k < LANES; k++) sum += lanes[k];
    MPI_Allreduce(&sum, &t->result, 1, MPI_DOUBLE, MPI_SUM, comm);
}

/// The numbers have both signs, and are spread evenly over this many powers of two.
static void time_sums(size_t n, int powers, bool dot) {
    contender *const contenders[] = {sum_exactly, sum_in_order, sum_in_lanes};
    terms t = {n, filled(n * sizeof(double), 0), filled(n * sizeof(double), 0), 0, dot};
    for (size_t i = 0; i < n; i++) {
        const double significand = (random_bits() & 1 ? -1 : 1) * (1 + (double)random_bits() / 0x1p64);
        t.x[i] = ldexp(significand, (int)(random_bits() % (uint64_t)powers) - powers / 2);
        t.y[i] = 1 + (double)random_bits() / 0x1p64;
    }
    sum_exactly(&t);
    const double exact = t.result;
    for (int i = 1; i < 3; i++) {
        contenders[i](&t);
        require(fabs(t.result - exact) <= 1e-8 * fabs(exact), "the sums differ");
    }
    double s[3];
    race(comm, 21, 3, contenders, &t, s);
    if (rank == 0)
        printf("%s %9zu %7d %12.2f %10.2f %10.2f\n", dot ? "dot" : "sum", n, powers, s[0] * 1e9 / (double)n,
               s[0] / s[1], s[0] / s[2]);
    free(t.x);
    free(t.y);
}

typedef struct {
    size_t n, size;
    const void *input;
    lad_vec(uint64_t) keys;
    lad_vec(record) records;
} rows;

static uint64_t key_at(const rows *r, size_t i) {
    return r->size == sizeof(record) ? r->records.data[i].key : r->keys.data[i];
}

/// Each turn begins with a copy of the input, which is not timed.
static double time_sort(rows *r, int way) {
    const bool whole = r->size == sizeof(record);
    lad_vec_free(&r->keys);
    lad_vec_free(&r->records);
    require(!(whole ? lad_resize(&r->records, r->n) : lad_resize(&r->keys, r->n)), "out of memory");
    memcpy(whole ? (void *)r->records.data : r->keys.data, r->input, r->n * r->size);
    MPI_Barrier(comm);
    const double start = MPI_Wtime();
    if (way == 0 && whole) lad_sort_by(comm, &r->records, lad_fields(&r->records, key));
    if (way == 0 && !whole) lad_sort(comm, &r->keys);
    if (way && whole) sample_sort_records(comm, &r->records.data, &r->records.len, way == 2);
    if (way && !whole) sample_sort_keys(comm, &r->keys.data, &r->keys.len, way == 2);
    const double seconds = lad_max(comm, MPI_Wtime() - start);

    const size_t n = r->records.len + r->keys.len;
    uint64_t before = n ? key_at(r, n - 1) : 0, missing = 0;
    lad_exscan(comm, &before, &before, LAD_MAX);
    for (size_t i = 0; i < n; missing -= before = key_at(r, i++)) require(before <= key_at(r, i), "not sorted");
    for (size_t i = 0; i < r->n; i++) missing += ((const uint64_t *)r->input)[i * r->size / sizeof(uint64_t)];
    require(lad_sum(comm, missing) == 0, "keys were lost");
    return seconds;
}

static double median_of(const double *x) { return fmax(fmin(x[0], x[1]), fmin(fmax(x[0], x[1]), x[2])); }

static void time_sorts(size_t n, size_t size) {
    uint64_t *input = filled(n * size, 0);
    for (size_t i = 0; i < n * size / sizeof *input; i++) input[i] = random_bits();
    rows r = {.n = n, .size = size, .input = input};
    double s[3][3];
    for (int round = 0; round < 3; round++)
        for (int way = 0; way < 3; way++) s[way][round] = time_sort(&r, way);
    const double own = median_of(s[0]);
    if (rank == 0)
        printf("%9zu %7zu %12.1f %10.2f %10.2f\n", n, size, own * 1e9 / (double)n, median_of(s[1]) / own,
               median_of(s[2]) / own);
    lad_vec_free(&r.keys);
    lad_vec_free(&r.records);
    free(input);
}

static void race_sums(void) {
    const size_t lengths[] = {100, 100000, 10000000};
    const int ranges[] = {10, 100, 1800};
    if (rank == 0) printf("Lading's time over the peer's\n      numbers  powers  ns a number    ordered vectorised\n");
    for (int dot = 0; dot < 2; dot++)
        for (size_t i = 0; i < 3; i++)
            for (size_t k = 0; k < 3; k++) time_sums(lengths[i], ranges[k], dot);
}

static void race_sorts(void) {
    if (rank == 0) printf("\nThe peer's time over Lading's\n     rows   bytes     ns a row  std::sort      qsort\n");
    for (size_t n = 1000000; n <= 10000000; n *= 10) {
        time_sorts(n, sizeof(uint64_t));
        time_sorts(n, sizeof(record));
    }
}

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    comm = MPI_COMM_WORLD;
    rank = lad_rank(comm);
    if (argc < 2 || strchr(argv[1], 'e')) race_sums();
    if (argc < 2 || strchr(argv[1], 's')) race_sorts();
    return lad_finalize();
}
