/* Random sorts and balances against a serial model. Every rank makes all the rows, from the same seed. */
#include "support/job.h"

#include <math.h>
#include <stdlib.h>

__extension__ typedef __int128 wide;

typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): the padding is under test
    int8_t tiny;
    double real;
    uint16_t small;
    float single;
    int64_t large;
    long double extended;
    wide huge;
    uint32_t id; ///< its place before the call
} row;
LAD_STRUCT(row, tiny, real, small, single, large, extended, huge, id);

typedef enum { TINY, REAL, SMALL, SINGLE, LARGE, EXTENDED, WIDE, FIELDS } field;
static const char *const names[FIELDS] = {"tiny", "real", "small", "single", "large", "extended", "huge"};

static uint64_t seed;
static field key[FIELDS];
static size_t nkeys;
static bool descending;

static double draw_real(size_t values) {
    static const double odd[] = {NAN, -NAN, INFINITY, -INFINITY, 0.0, -0.0, 5e-324, -5e-324};
    if (values > 1 && draw(&seed, 20) == 0) return odd[draw(&seed, 8)];
    return ldexp((double)draw(&seed, values) - (double)values / 2, values > 100 ? (int)draw(&seed, 60) - 30 : 0);
}

static int64_t draw_integer(size_t values) { return (int64_t)(draw(&seed, values) - values / 2); }

static row draw_row(size_t values, size_t id) {
    row r = {.id = (uint32_t)id};
    r.tiny = (int8_t)draw_integer(values);
    r.real = draw_real(values);
    r.small = (uint16_t)draw_integer(values);
    r.single = (float)draw_real(values);
    r.large = draw_integer(values);
    r.extended = draw_real(values);
    r.extended *= 1 + (long double)draw(&seed, values > 1 ? 3 : 1) * 0x1p-62L;
    r.huge = (wide)draw_integer(values) * UINT64_MAX / 3;
    return r;
}

#define COMPARE(a, b) (descending ? ((a) < (b)) - ((a) > (b)) : ((a) > (b)) - ((a) < (b)))
#define COMPARE_REAL(a, b) (isnan(a) || isnan(b) ? !!isnan(a) - !!isnan(b) : COMPARE(a, b))

static int compare_field(field f, const row *a, const row *b) {
    switch (f) {
    case TINY: return COMPARE(a->tiny, b->tiny);
    case REAL: return COMPARE_REAL(a->real, b->real);
    case SMALL: return COMPARE(a->small, b->small);
    case SINGLE: return COMPARE_REAL(a->single, b->single);
    case LARGE: return COMPARE(a->large, b->large);
    case EXTENDED: return COMPARE_REAL(a->extended, b->extended);
    default: return COMPARE(a->huge, b->huge);
    }
}

static int compare_rows(const void *x, const void *y) {
    const row *a = x, *b = y;
    for (size_t k = 0; k < nkeys; k++)
        if (compare_field(key[k], a, b)) return compare_field(key[k], a, b);
    return (a->id > b->id) - (a->id < b->id);
}

static void draw_keys(char *list, size_t room) {
    nkeys = 1 + draw(&seed, 3);
    descending = draw(&seed, 2);
    const size_t first = draw(&seed, FIELDS), step = 1 + draw(&seed, FIELDS - 1);
    for (size_t k = 0, at = 0; k < nkeys; k++) {
        key[k] = (field)((first + k * step) % FIELDS);
        at += (size_t)snprintf(list + at, room - at, "%s%s", k ? ", " : "", names[key[k]]);
    }
}

/// Even, all on one rank, or cut anywhere.
static lad_share_range draw_part(size_t n) {
    const size_t how = draw(&seed, 3), owner = draw(&seed, (size_t)size);
    lad_share_range own = lad_share(n, size, rank);
    for (size_t r = 0, at = 0, count; how && r < (size_t)size; r++, at += count) {
        count = how == 1 ? (r == owner) * n : r + 1 == (size_t)size ? n - at : draw(&seed, n - at + 1);
        if (r == (size_t)rank) own = (lad_share_range){(ptrdiff_t)at, (ptrdiff_t)count};
    }
    return own;
}

static size_t draw_length(void) {
    static const size_t most[] = {5, 40, 300, 3000, 30000};
    return draw(&seed, most[draw(&seed, 5)]);
}

static size_t draw_values(void) {
    static const size_t values[] = {1, 2, 7, 1000, SIZE_MAX};
    return values[draw(&seed, 5)];
}

static void sort_once(void) {
    char list[64];
    draw_keys(list, sizeof list);
    const size_t n = draw_length(), values = draw_values(), way = draw(&seed, 4);
    lad_vec(row) all = {0}, own = {0}, copy = {0};
    lad_vec(uint32_t) ids = {0};
    for (size_t i = 0; i < n; i++) lad_push(&all, draw_row(values, i));
    if (draw(&seed, 5) == 0 && n) qsort(all.data, n, sizeof(row), compare_rows);
    for (size_t i = 0; i < n; i++) all.data[i].id = (uint32_t)i;
    const lad_share_range part = draw_part(n), share = lad_share(n, size, rank);
    const lad_buf mine = lad_slice(&all, lad_range(part.start, part.start + part.count));
    CHECK(!lad_copy(mine, &own) && !lad_copy(mine, &copy) && !lad_copy(lad_fields(mine, id), &ids));

    // The keys are in the rows, in a zip's second member, apart from the rows, or apart on one rank only.
    const lad_buf members[] = {lad_buf_of(&ids), lad_buf_of(&own)};
    const lad_buf keys = (lad_fields)(way == 2 || (way == 3 && rank == 1) ? lad_buf_of(&copy) : members[1], list);
    const lad_buf rows = way == 1 ? lad_zip(members, 2) : members[way != 2];
    CHECK_OK(lad_sort_by(comm, rows, keys, .descending = descending));

    if (n) qsort(all.data, n, sizeof(row), compare_rows);
    const bool has_rows = way != 2, has_ids = way == 1 || way == 2;
    bool right = (!has_rows || own.len == (size_t)share.count) && (!has_ids || ids.len == (size_t)share.count);
    for (ptrdiff_t i = 0; right && i < share.count; i++) {
        const row *expected = &all.data[share.start + i];
        right = (!has_rows || !compare_rows(&own.data[i], expected)) && (!has_ids || ids.data[i] == expected->id);
    }
    CHECK(right);
    lad_vec_free(&all), lad_vec_free(&own), lad_vec_free(&copy), lad_vec_free(&ids);
}

static void repeat(void (*once)(void)) {
    for (size_t i = 0, n = test_number("cases", 150); i < n; i++) {
        seed = 1000 * (size_t)size + i;
        check_context("seed %zu", (size_t)seed);
        once();
    }
}

TEST(rows_by_any_keys) { repeat(sort_once); }

static int compare_numbers(const void *x, const void *y) { return COMPARE(*(const int64_t *)x, *(const int64_t *)y); }

static void sort_numbers_once(void) {
    const size_t n = draw_length(), values = draw_values(), skew = draw(&seed, 2);
    descending = draw(&seed, 2);
    lad_vec(int64_t) all = {0}, own = {0};
    for (size_t i = 0; i < n; i++) lad_push(&all, draw_integer(values) / (INT64_C(1) << draw(&seed, skew ? 63 : 1)));
    const lad_share_range part = draw_part(n), share = lad_share(n, size, rank);
    CHECK_OK(lad_copy(lad_slice(&all, lad_range(part.start, part.start + part.count)), &own));
    CHECK_OK(lad_sort(comm, &own, .descending = descending));
    if (n) qsort(all.data, n, sizeof *all.data, compare_numbers);
    CHECK(own.len == (size_t)share.count &&
          (!own.len || !memcmp(own.data, all.data + share.start, own.len * sizeof *own.data)));
    lad_vec_free(&all), lad_vec_free(&own);
}

TEST(numbers_in_place) { repeat(sort_numbers_once); }

/// Whether row i, whose middle has `twice_before` / 2 of the weight before it, may be on this rank. On a cut it may be
/// on either side.
static bool may_be_here(int64_t twice_before, int64_t total) {
    return twice_before * size >= 2 * total * rank && twice_before * size <= 2 * total * (rank + 1);
}

static void balance_once(void) {
    const size_t n = draw_length(), heaviest = draw(&seed, 3) * draw(&seed, 50);
    const int power = (int)draw(&seed, 2080) - 1074;
    lad_vec(int64_t) before = {0}, own = {0}, again = {0};
    lad_vec(double) weights = {0};
    lad_push(&before, 0);
    for (size_t i = 0; i < n; i++) lad_push(&before, before.data[i] + (int64_t)draw(&seed, heaviest + 1));
    for (int turn = 0; turn < 2; turn++) {
        const lad_share_range part = draw_part(n);
        lad_vec(int64_t) *rows = turn ? &again : &own;
        weights.len = 0;
        for (ptrdiff_t i = part.start; i < part.start + part.count; i++) {
            lad_push(rows, i);
            lad_push(&weights, ldexp((double)(before.data[i + 1] - before.data[i]), power));
        }
        CHECK_OK(heaviest || turn ? lad_balance_by(comm, rows, &weights) : lad_balance(comm, rows));
    }
    size_t first = own.len;
    CHECK_OK(lad_exscan(comm, &first, &first, LAD_SUM));
    bool right = lad_sum(comm, own.len) == n && again.len == own.len;
    if (!before.data[n]) right &= own.len == (size_t)lad_share(n, size, rank).count;
    for (size_t i = 0; right && i < own.len; i++)
        right = own.data[i] == (int64_t)(first + i) && again.data[i] == own.data[i] &&
                may_be_here(before.data[first + i] + before.data[first + i + 1], before.data[n]);
    CHECK(right);
    lad_vec_free(&before), lad_vec_free(&own), lad_vec_free(&again), lad_vec_free(&weights);
}

TEST(balances_keep_the_order) { repeat(balance_once); }

enum { N = 9000 };

static int64_t key_of(int64_t id) { return (id * 7919 % 4001 - 2000) * 1000003; }

static bool is_in_order(const int64_t *first, size_t words) {
    bool right = first[1] == key_of(first[0]);
    for (const int64_t *after = first + words; after < first + N * words; after += words) {
        const int64_t *before = after - words;
        right &=
            after[1] == key_of(after[0]) && (before[1] < after[1] || (before[1] == after[1] && before[0] < after[0]));
    }
    return right;
}

/// Some widths have loops of their own. A key that is no field travels after its row.
TEST(records_of_every_common_width) {
    enum { WIDEST = 4 };
    static int64_t rows[N * WIDEST];
    for (size_t words = 2; words <= WIDEST; words++) {
        for (size_t i = 0; i < N; i++) {
            rows[i * words] = (int64_t)rank * N + (int64_t)i;
            rows[i * words + 1] = key_of(rows[i * words]);
        }
        const lad_buf table = lad_array(rows, N, words);
        CHECK_OK(lad_sort_by(comm, table, lad_slice(table, LAD_ALL, 1)));
        CHECK(is_in_order(rows, words));
    }
}

typedef struct {
    int64_t id, key;
} keyed;
LAD_STRUCT(keyed, id, key);

TEST(a_key_and_an_id_make_sixteen_bytes) {
    static keyed rows[N];
    for (int64_t i = 0; i < N; i++) rows[i] = (keyed){(int64_t)rank * N + i, key_of((int64_t)rank * N + i)};
    CHECK_OK(lad_sort_by(comm, rows, lad_fields(rows, key)));
    static int64_t words[2 * N];
    memcpy(words, rows, sizeof words);
    CHECK(is_in_order(words, 2));
}
