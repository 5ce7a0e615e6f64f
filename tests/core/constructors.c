/* The run-time constructors, against values worked out by hand from MPI's definitions. */
#include "expect.h"

#define INT (&lad_builtin_int)
#define SIZES(...) ((const size_t[]){__VA_ARGS__})
#define DISPLS(...) ((const ptrdiff_t[]){__VA_ARGS__})

static int ints[64];

/// Checks the size, the bounds and the true bounds, and frees the type.
static bool ends_as(const lad_type **type, size_t size, ptrdiff_t lb, ptrdiff_t extent, ptrdiff_t true_lb,
                    ptrdiff_t true_extent) {
    const lad_type_details d = type_details(*type);
    lad_type_free(type);
    return !*type && d.size == size && d.lb == lb && d.extent == extent && d.true_lb == true_lb &&
           d.true_extent == true_extent;
}

BEFORE_EACH(fill_the_ints) { count_up(ints, sizeof ints); }

TEST(regular) {
    const lad_type *t = NULL;
    CHECK_OK(lad_type_contiguous(3, INT, &t));
    CHECK_HOLDS(int, lad_typed(ints, 2, t), 0, 1, 2, 3, 4, 5);
    CHECK(ends_as(&t, 12, 0, 12, 0, 12));

    CHECK_OK(lad_type_vector(2, 2, 5, INT, &t));
    CHECK_HOLDS(int, lad_typed(ints, 2, t), 0, 1, 5, 6, 7, 8, 12, 13);
    CHECK(ends_as(&t, 16, 0, 28, 0, 28));

    CHECK_OK(lad_type_hvector(3, 1, 16, INT, &t));
    CHECK_HOLDS(int, lad_typed(ints, 1, t), 0, 4, 8);
    CHECK(ends_as(&t, 12, 0, 36, 0, 36));

    CHECK_OK(lad_type_opaque(100003, &t));
    CHECK(ends_as(&t, 100003, 0, 100003, 0, 100003));
}

TEST(lists) {
    const lad_type *t = NULL;
    CHECK_OK(lad_type_indexed(2, SIZES(0, 10), DISPLS(0, 15), INT, &t));
    CHECK_HOLDS(int, lad_typed(ints, 1, t), 15, 16, 17, 18, 19, 20, 21, 22, 23, 24);
    CHECK(ends_as(&t, 40, 60, 40, 60, 40));

    CHECK_OK(lad_type_hindexed(3, SIZES(1, 2, 1), DISPLS(8, -12, 8), INT, &t));
    CHECK_HOLDS(int, lad_raw(ints + 10, 2, t), 12, 7, 8, 12, 18, 13, 14, 18);
    CHECK(ends_as(&t, 16, -12, 24, -12, 24));

    const lad_type *const members[] = {&lad_builtin_double, &lad_builtin_char};
    CHECK_OK(lad_type_struct(2, SIZES(1, 3), DISPLS(0, 8), members, &t));
    CHECK(type_details(t).elements == 4);
    CHECK(ends_as(&t, 11, 0, 16, 0, 11));
}

TEST(subarrays) {
    const lad_type *t = NULL;
    CHECK_OK(lad_type_subarray(2, SIZES(4, 6), SIZES(2, 3), SIZES(1, 2), LAD_ROW_MAJOR, INT, &t));
    CHECK_HOLDS(int, lad_typed(ints, 2, t), 8, 9, 10, 14, 15, 16, 32, 33, 34, 38, 39, 40);
    CHECK(ends_as(&t, 24, 0, 96, 32, 36));

    CHECK_OK(lad_type_subarray(2, SIZES(4, 6), SIZES(2, 3), SIZES(1, 2), LAD_COLUMN_MAJOR, INT, &t));
    CHECK_HOLDS(int, lad_typed(ints, 1, t), 9, 10, 13, 14, 17, 18);
    CHECK(ends_as(&t, 24, 0, 96, 36, 40));
}

TEST(empty) {
    const lad_type *t = NULL, *outer = NULL;
    CHECK_OK(lad_type_contiguous(0, INT, &t));
    CHECK_OK(lad_type_vector(5, 2, 3, t, &outer));
    CHECK(packs_to(lad_typed(ints, 1000, outer), false, NULL, 0));
    CHECK(ends_as(&outer, 0, 0, 0, 0, 0));
    CHECK(ends_as(&t, 0, 0, 0, 0, 0));
    CHECK_OK(lad_type_vector(4, 0, 3, INT, &t));
    CHECK(ends_as(&t, 0, 0, 0, 0, 0));
    CHECK_OK(lad_type_indexed(0, NULL, NULL, INT, &t));
    CHECK(ends_as(&t, 0, 0, 0, 0, 0));
    CHECK_OK(lad_type_struct(0, NULL, NULL, NULL, &t));
    CHECK(ends_as(&t, 0, 0, 0, 0, 0));
    CHECK_OK(lad_type_opaque(0, &t));
    CHECK(ends_as(&t, 0, 0, 0, 0, 0));
    CHECK_OK(lad_type_subarray(2, SIZES(4, 6), SIZES(0, 3), SIZES(0, 0), LAD_ROW_MAJOR, INT, &t));
    CHECK(ends_as(&t, 0, 0, 96, 0, 0));
}

TEST(negative_stride) {
    const lad_type *t = NULL;
    int out[64] = {0};
    CHECK_OK(lad_type_vector(64, 1, -1, INT, &t));
    CHECK_OK(lad_copy(lad_raw(ints + 63, 1, t), out));
    for (int i = 0; i < 64; i++) CHECK(out[i] == 63 - i);
    CHECK_FAILS(lad_copy(lad_typed(ints, 1, t), out), LAD_ERR_INDEX, "covers bytes -252 to 4");
    CHECK(ends_as(&t, 256, -252, 256, -252, 256));
}

TEST(resized) {
    const lad_type *four = NULL, *t = NULL, *copy = NULL;
    CHECK_OK(lad_type_contiguous(4, INT, &four));
    CHECK_OK(lad_type_resized(four, 0, sizeof(int), &t));
    lad_type_free(&four);
    CHECK_HOLDS(int, lad_typed(lad_span(ints, 5), 2, t), 0, 1, 2, 3, 1, 2, 3, 4);
    CHECK_FAILS(lad_copy(lad_span(ints + 8, 8), lad_typed(ints, 2, t)), LAD_ERR_OVERLAP, "its elements overlap");
    CHECK(ends_as(&t, 16, 0, 4, 0, 16));

    CHECK_OK(lad_type_resized(INT, 0, -8, &t));
    CHECK_HOLDS(int, lad_raw(ints + 9, 4, t), 9, 7, 5, 3);
    CHECK(ends_as(&t, 4, 0, -8, 0, 4));

    CHECK_OK(lad_type_resized(INT, -4, 12, &t));
    CHECK_OK(lad_type_dup(t, &copy));
    CHECK(ends_as(&t, 4, -4, 12, 0, 4));
    CHECK_OK(lad_type_contiguous(3, copy, &t));
    CHECK(ends_as(&copy, 4, -4, 12, 0, 4));
    CHECK_HOLDS(int, lad_typed(ints, 1, t), 0, 3, 6);
    CHECK(ends_as(&t, 12, -4, 36, 0, 28));
}

/// The outer type has 10^18 elements, so this ends only if nothing is flattened.
TEST(regular_layouts_stay_symbolic) {
    const ptrdiff_t billion = 1000000000;
    const lad_type *t = NULL, *square = NULL, *flat = NULL;
    int first[3] = {0};
    CHECK_OK(lad_type_vector(billion, 1, 2, INT, &t));
    CHECK_OK(lad_pack_range(lad_raw(ints, 1, t), 4, sizeof first, first));
    CHECK_VALUES(int, first, 2, 4, 6);
    CHECK_OK(lad_type_hvector(billion, 1, 4, t, &square));
    CHECK_OK(lad_type_contiguous(billion * billion, INT, &flat));
    CHECK(lad_type_matches(square, flat) && !lad_type_equal(square, flat) && !lad_type_matches(t, flat));
    CHECK(type_details(square).elements == (size_t)(billion * billion));
    CHECK(ends_as(&t, 4000000000, 0, 7999999996, 0, 7999999996));
    lad_type_free(&square);
    lad_type_free(&flat);
}

/// Each level is freed while the next still uses it.
TEST(nesting_limit) {
    const lad_type *t = NULL, *outer = NULL;
    CHECK_OK(lad_type_vector(2, 1, 2, INT, &t));
    for (int depth = 1; depth < LAD_MAX_DEPTH; depth++) {
        CHECK_OK(lad_type_hindexed(1, SIZES(1), DISPLS(depth % 2 ? 8 : -8), t, &outer));
        lad_type_free(&t);
        t = outer;
    }
    CHECK_HOLDS(int, lad_typed(ints, 2, t), 2, 4, 5, 7);
    CHECK_FAILS(lad_type_contiguous(1, t, &outer), LAD_ERR_LIMIT, "types nest at most 100 deep");
    CHECK(outer == t);
    lad_type_free(&t);
}

TEST(free_spares_deduced_types) {
    const lad_type *t = lad_type_of(cell), *builtin = INT;
    CHECK(type_details(t).size == 10);
    lad_type_free(&t);
    lad_type_free(&t);
    lad_type_free(&builtin);
    lad_type_free(NULL);
    CHECK(!t && !builtin && type_details(lad_type_of(cell)).size == 10);
}

TEST(refusals) {
    const lad_type *t = NULL;
    const ptrdiff_t most = PTRDIFF_MAX;
    CHECK_FAILS(lad_type_contiguous(most / 2, INT, &t), LAD_ERR_OVERFLOW, "overflow");
    CHECK_FAILS(lad_type_vector(2, 1, most / 2, INT, &t), LAD_ERR_OVERFLOW, "overflow");
    CHECK_FAILS(lad_type_hvector(most / 2, 1, 0, INT, &t), LAD_ERR_OVERFLOW, "overflow");
    CHECK_FAILS(lad_type_hvector(3, 1, -most, INT, &t), LAD_ERR_OVERFLOW, "overflow");
    CHECK_FAILS(lad_type_indexed(1, SIZES(1), DISPLS(most / 2), INT, &t), LAD_ERR_OVERFLOW, "overflow");
    CHECK_FAILS(lad_type_hindexed(2, SIZES(1, 1), DISPLS(-most, most - 8), INT, &t), LAD_ERR_OVERFLOW, "overflow");
    CHECK_FAILS(lad_type_resized(INT, 1, most, &t), LAD_ERR_OVERFLOW, "overflow");
    CHECK_FAILS(lad_type_subarray(2, SIZES(1UL << 31, 1UL << 31), SIZES(1, 1), SIZES(0, 0), LAD_ROW_MAJOR, INT, &t),
                LAD_ERR_OVERFLOW, "overflow");

    CHECK_FAILS(lad_type_contiguous(-1, INT, &t), LAD_ERR_ARG, "a count of -1 is negative");
    CHECK(strstr(lad_last_error()->file, "constructors.c") && lad_last_error()->line == __LINE__ - 1);
    CHECK_FAILS(lad_type_vector(1, -2, 1, INT, &t), LAD_ERR_ARG, "a block length of -2 is negative");
    CHECK_FAILS(lad_type_indexed(1, SIZES(SIZE_MAX), DISPLS(0), INT, &t), LAD_ERR_ARG, "negative length -1");
    CHECK_FAILS(lad_type_indexed(1, NULL, DISPLS(0), INT, &t), LAD_ERR_ARG, "NULL");
    CHECK_FAILS(lad_type_struct(1, SIZES(1), DISPLS(0), NULL, &t), LAD_ERR_TYPE, "NULL");
    CHECK_FAILS(lad_type_dup(NULL, &t), LAD_ERR_TYPE, "NULL");
    CHECK_FAILS(lad_type_dup(INT, NULL), LAD_ERR_ARG, "nowhere to put");
    CHECK_FAILS(lad_type_opaque(-3, &t), LAD_ERR_ARG, "-3 is negative");
    CHECK_FAILS(lad_type_subarray(1, SIZES(4), SIZES(2), SIZES(3), LAD_ROW_MAJOR, INT, &t), LAD_ERR_INDEX,
                "axis 0 has 4 elements, but the subarray takes 2 from 3");
    CHECK_FAILS(lad_type_subarray(0, SIZES(4), SIZES(2), SIZES(0), LAD_ROW_MAJOR, INT, &t), LAD_ERR_LIMIT, "not 0");
    CHECK_FAILS(lad_type_subarray(1, SIZES(4), SIZES(2), SIZES(0), (lad_order)7, INT, &t), LAD_ERR_ARG, "order is 7");
    CHECK(t == NULL);
}
