/* Every buffer form, alone and nested, and what lad_buf_info says of it. */
#include "expect.h"

static int line[24], grid[3][4], cube[2][3][4];
static const cell cells[2][2] = {{{1, 10, 11}, {2, 20, 21}}, {{3, 30, 31}, {4, 40, 41}}};

BEFORE_EACH(fill_the_arrays) {
    count_up(line, sizeof line);
    count_up(grid, sizeof grid);
    count_up(cube, sizeof cube);
}

TEST(whole_objects) {
    const int x = 9;
    int deep[1][1][1][1][1][1][2][1] = {{{{{{{{4}, {5}}}}}}}};
    CHECK_HOLDS(int, &x, 9);
    CHECK_HOLDS(int, grid, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
    CHECK_HOLDS(int, grid[1], 4, 5, 6, 7);
    CHECK_HOLDS(int, &grid[2], 8, 9, 10, 11);
    CHECK_HOLDS(int, &cells[1][0].y, 31);
    CHECK_HOLDS(int, ((const int[]){7, 8}), 7, 8);
    CHECK_HOLDS(int, deep, 4, 5);
    CHECK(packs_to(LAD_NONE, false, NULL, 0));
}

static lad_buf doubled(int x) { return lad_value(2 * x); }

TEST(strings_and_values) {
    const char array[] = "hi", *pointer = array;
    CHECK_HOLDS(char, "hi", 'h', 'i');
    CHECK_HOLDS(char,
                "a\0"
                "b",
                'a', 0, 'b');
    CHECK_HOLDS(char, lad_str(pointer), 'h', 'i');
    CHECK_HOLDS(char, array, 'h', 'i', 0);
    CHECK_HOLDS(char, lad_bytes(pointer, 1), 'h');
    CHECK_HOLDS(char, lad_slice("lading", lad_step(5, -1, -1)), 'g', 'n', 'i', 'd', 'a', 'l');
    CHECK_HOLDS(int, doubled(21), 42);
    CHECK_HOLDS(int, lad_fields(lad_value((cell){1, 2, 3}), y), 3);
    CHECK_HOLDS(int, lad_transpose(lad_value(6)), 6);
}

TEST(pointers) {
    const int *p = line, (*rows)[4] = (const int(*)[4])(const void *)line;
    const unsigned char shape[] = {2, 3};
    const long column_major[] = {4, 8}, repeating[] = {0, -8};
    CHECK_HOLDS(int, lad_span(p + 2, 3), 2, 3, 4);
    CHECK_HOLDS(int, lad_span(&line[22], (uint8_t)2), 22, 23);
    CHECK_HOLDS(int, lad_slice(lad_span(rows + 1, 2ULL), LAD_ALL, 3), 7, 11);
    CHECK_HOLDS(int, lad_slice(lad_array(p, 4, 6), LAD_ALL, 1), 1, 7, 13, 19);
    CHECK_HOLDS(int, lad_slice(lad_array(rows, 2, 3), LAD_ALL, 1, 2), 6, 18);
    CHECK_HOLDS(int, lad_strided(p, 2, shape, column_major), 0, 2, 4, 1, 3, 5);
    CHECK_HOLDS(int, lad_strided(p + 5, 2, shape, repeating), 5, 3, 1, 5, 3, 1);
    CHECK_HOLDS(int, lad_strided(p + 5, 0, shape, repeating), 5);
    CHECK(packs_to(lad_span((int *)NULL, 0), false, NULL, 0));
}

static void check_vlas(size_t ny, size_t nx) {
    int vla[ny][nx], (*rows)[nx] = vla;
    count_up(vla, sizeof vla);
    CHECK_HOLDS(int, lad_transpose(vla), 0, 3, 1, 4, 2, 5);
    CHECK_HOLDS(int, vla[1], 3, 4, 5);
    CHECK_HOLDS(int, lad_slice(lad_span(rows, ny), LAD_ALL, 2), 2, 5);

    int i = 0;
    CHECK_HOLDS(int, vla[i++], 0, 1, 2);
    CHECK_HOLDS(int, &vla[i++], 3, 4, 5);
    CHECK_HOLDS(int, lad_span(rows++, 1), 0, 1, 2);
    CHECK_HOLDS(int, lad_array(rows++, 1, 1), 3, 4, 5);
    CHECK(i == 2 && rows == vla + 2);

    cell some[ny][nx];
    memset(some, 0, sizeof some);
    CHECK_HOLDS(int, lad_fields(some[--i], x), 0, 0, 0);
    CHECK(i == 1);
}

TEST(vlas) { check_vlas(2, 3); }

TEST(slices) {
    CHECK_HOLDS(int, lad_slice(grid, 1, 2), 6);
    CHECK_HOLDS(int, lad_slice(grid, lad_range(1, 3), lad_range(1, 3)), 5, 6, 9, 10);
    CHECK_HOLDS(int, lad_slice(line, lad_step(1, 24, 11)), 1, 12, 23);
    CHECK_HOLDS(int, lad_slice(line, lad_step(23, 1, -11)), 23, 12);
    CHECK_HOLDS(int, lad_slice(line, lad_step(3, 24, PTRDIFF_MAX)), 3);
    CHECK_HOLDS(int, lad_slice(lad_slice(cube, 1, LAD_ALL, lad_step(3, -1, -2)), lad_step(2, -1, -2), 1), 21, 13);
    CHECK(packs_to(lad_slice(grid, lad_range(3, 3), LAD_ALL), false, NULL, 0));
}

TEST(reordered_axes) {
    CHECK_HOLDS(int, lad_transpose(grid), 0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11);
    CHECK_HOLDS(int, lad_slice(lad_transpose(cube), 1, LAD_ALL, LAD_ALL), 1, 13, 5, 17, 9, 21);
    CHECK_HOLDS(int, lad_slice(lad_permute(cube, 2, 0, 1), 1, LAD_ALL, LAD_ALL), 1, 5, 9, 13, 17, 21);
}

TEST(fields_and_picks) {
    const short back[] = {2, 0}, second = 1;
    CHECK_HOLDS(short, lad_fields(cells, tag), 1, 2, 3, 4);
    CHECK_HOLDS(int, lad_fields(cells[1], y, x), 31, 30, 41, 40);
    CHECK_HOLDS(int, lad_transpose(lad_fields(cells, x)), 10, 30, 20, 40);
    CHECK_HOLDS(int, lad_fields(lad_pick(cells, &second), y), 31, 41);
    CHECK_HOLDS(int, lad_pick(lad_fields(cells, y), &second), 31, 41);
    CHECK_HOLDS(int, lad_pick(grid, back), 8, 9, 10, 11, 0, 1, 2, 3);
    CHECK_HOLDS(int, lad_pick(lad_transpose(grid), back), 2, 6, 10, 0, 4, 8);
    CHECK_HOLDS(int, lad_transpose(lad_pick(grid, back)), 8, 0, 9, 1, 10, 2, 11, 3);
    CHECK_HOLDS(int, lad_pick(line, lad_slice(grid, lad_step(2, -1, -1), 1)), 9, 5, 1);
    CHECK_HOLDS(int, lad_slice(lad_pick(grid, back), lad_step(1, -1, -1), 3), 3, 11);
    CHECK_HOLDS(int, lad_slice(lad_pick(grid, back), 0, lad_range(1, 3)), 9, 10);
    CHECK_HOLDS(int, lad_slice(lad_transpose(lad_pick(grid, back)), 1, LAD_ALL), 9, 1);
    CHECK(packs_to(lad_pick(grid, lad_span(back, 0)), false, NULL, 0));
}

TEST(joins) {
    const lad_buf inner[] = {lad_value(-1), LAD_NONE, lad_slice(grid, LAD_ALL, 1)};
    const lad_buf outer[] = {lad_join(inner, 3), lad_fields(cells[0], x), lad_join(NULL, 0)};
    const lad_buf structs[] = {lad_buf_of(cells[1]), lad_buf_of(&cells[0][1].tag), lad_span(cells[0], 1)};
    CHECK_HOLDS(int, lad_join(outer, 3), -1, 1, 5, 9, 10, 20);
    CHECK_HOLDS(int, lad_fields(lad_join(structs, 1), y), 31, 41);
    CHECK(buf_details(lad_join(outer, 1)).type == &lad_builtin_int);
    CHECK(buf_details(lad_join(structs, 3)).type == NULL && lad_packed_size(lad_join(structs, 3)) == 32);

    lad_vec(int) buckets[3] = {{line + 5, 2, 2}, {0}, {line, 1, 1}};
    CHECK_HOLDS(int, lad_buckets(buckets, 3), 5, 6, 0);
}

TEST(explicit_types) {
    const lad_type *t = NULL;
    const size_t lengths[] = {1, 2};
    const ptrdiff_t addresses[] = {(ptrdiff_t)(uintptr_t)&line[7], (ptrdiff_t)(uintptr_t)grid[1]};
    CHECK_HOLDS(int, lad_fields(lad_typed(line, 2, lad_type_of(cell)), y), 2, 5);
    CHECK_HOLDS(int, lad_slice(lad_raw((void *)line, 9, &lad_builtin_int), lad_step(0, 9, 4)), 0, 4, 8);
    CHECK_OK(lad_type_hindexed(2, lengths, addresses, &lad_builtin_int, &t));
    CHECK_HOLDS(int, lad_raw(NULL, 1, t), 7, 4, 5);
    lad_type_free(&t);
}

static int evaluations;
static int once(int value) { return evaluations++, value; }

/// Whether that many arguments were evaluated since the last question.
static bool evaluated(lad_buf b, int times) {
    const int seen = evaluations;
    evaluations = 0;
    return CHECK_OK(lad_buf_info(b, &(lad_buf_details){0})) && seen == times;
}

TEST(arguments_are_evaluated_once) {
    const int ones[2][1] = {{1}, {1}};
    const lad_buf bufs[] = {lad_buf_of(line)};
    const lad_type *const types[] = {&lad_builtin_int};
    lad_vec(int) vecs[1] = {{0}};
    CHECK(evaluated(lad_buf_of(grid[once(0)]), 1));
    CHECK(evaluated(lad_buf_of(bufs[once(0)]), 1));
    CHECK(evaluated(lad_buf_of(&vecs[once(0)]), 1));
    CHECK(evaluated(lad_value(once(0)), 1));
    CHECK(evaluated(lad_str(&"ab"[once(0)]), 1));
    CHECK(evaluated(lad_span(line + once(0), once(1)), 2));
    CHECK(evaluated(lad_array(line + once(0), once(1), once(2)), 3));
    CHECK(evaluated(lad_strided(line + once(0), once(1), ones[once(0)], ones[once(1)]), 4));
    CHECK(evaluated(lad_slice(cube[once(0)], once(1), lad_step(once(0), once(4), once(2))), 5));
    CHECK(evaluated(lad_permute(lad_transpose(cube[once(0)]), once(1), once(0)), 3));
    CHECK(evaluated(lad_pick(lad_fields(cells[once(0)], x), ones[once(0)]), 2));
    CHECK(evaluated(lad_join(bufs + once(0), once(1)), 2));
    CHECK(evaluated(lad_typed(grid[once(0)], once(1), types[once(0)]), 3));
    CHECK(evaluated(lad_raw(line + once(0), once(1), types[once(0)]), 3));
    CHECK(evaluated(lad_bytes(line + once(0), once(1)), 2));
    CHECK(evaluated(lad_parts_at(grid[once(0)], ones[once(0)], ones[once(1)]), 3));
    CHECK(evaluated(lad_buckets(vecs + once(0), once(1)), 2));

    CHECK_OK(lad_push(&vecs[once(0)], once(1)));
    CHECK_OK(lad_reserve(&vecs[once(0)], once(9)));
    CHECK_OK(lad_resize(&vecs[once(0)], once(2)));
    CHECK_OK(lad_copy(grid[once(0)], &vecs[once(0)], .resize = once(0) ? LAD_APPEND : LAD_FIT));
    lad_vec_free(&vecs[once(0)]);
    CHECK(evaluations == 10);
}

TEST(info) {
    lad_buf_details d = buf_details(lad_slice(cube, lad_step(1, -1, -1), 2, lad_step(1, 4, 2)));
    CHECK(d.data == &cube[1][2][1] && d.type == &lad_builtin_int && d.count == 4 && d.bytes == 16 && d.ndim == 2);
    CHECK(d.shape[0] == 2 && d.shape[1] == 2 && d.strides[0] == -48 && d.strides[1] == 8);
    CHECK(!d.contiguous && d.writable && !d.resizable);

    const lad_buf_details row = buf_details(lad_buf_of(grid[0])), all = buf_details(lad_buf_of(grid));
    CHECK(same_bytes(&d.signature, &row.signature, sizeof d.signature));
    CHECK(!same_bytes(&d.signature, &all.signature, sizeof d.signature));

    d = buf_details(lad_buf_of(cells));
    CHECK(d.type == lad_type_of(cell) && d.count == 4 && d.bytes == 40 && !d.contiguous && !d.writable);
    CHECK(strcmp(lad_type_name(buf_details(lad_fields(cells, y, x)).type), "cell{y, x}") == 0);

    lad_vec(double) v = {0};
    d = buf_details(lad_buf_of(&v));
    CHECK(d.type == &lad_builtin_double && d.count == 0 && d.contiguous && d.resizable);
    CHECK(buf_details(lad_raw(line, 5000000000, &lad_builtin_int)).bytes == 20000000000);
}

TEST(contiguous_views_are_recognised) {
    CHECK(buf_details(lad_transpose(lad_transpose(cube))).contiguous);
    CHECK(buf_details(lad_slice(cube, 1, lad_range(1, 3), LAD_ALL)).contiguous);
    CHECK(buf_details(lad_transpose(lad_slice(grid, lad_range(1, 2), LAD_ALL))).contiguous);
    CHECK(buf_details(lad_fields(lad_span(cells[0], 1), x, y)).contiguous);
    CHECK(strcmp(lad_kernel_name(grid), "contiguous") == 0);
}

typedef struct {
    char flag;
    cell corners[2], centre;
    int grid[2][3];
} box;
LAD_STRUCT(box, flag, corners, centre, grid);

TEST(nested_fields) {
    box boxes[2] = {{0, {{1, 2, 3}, {4, 5, 6}}, {7, 8, 9}, {{10, 11, 12}, {13, 14, 15}}}, {.centre.x = 80}};
    CHECK_HOLDS(int, lad_fields(boxes, centre.x), 8, 80);
    CHECK_HOLDS(int, lad_fields(&*boxes, corners[1].y, grid[1], grid[0][2]), 6, 13, 14, 15, 12);
    const lad_buf all = lad_buf_of(boxes);
    CHECK_OK(lad_copy(((int[]){-1, -2}), lad_fields(all, corners[0].x)));
    CHECK(boxes[0].corners[0].x == -1 && boxes[1].corners[0].x == -2 && boxes[0].corners[0].y == 3);

    lad_buf_details unused;
    CHECK_FAILS(lad_buf_info(lad_fields(boxes, centre.z), &unused), LAD_ERR_TYPE, "cell has no field 'z'");
    CHECK_FAILS(lad_buf_info(lad_fields(boxes, corners.x), &unused), LAD_ERR_TYPE, "'corners' is no struct");
    CHECK_FAILS(lad_buf_info(lad_fields(boxes, centre[0]), &unused), LAD_ERR_TYPE, "'centre' is no array");
    CHECK_FAILS(lad_buf_info(lad_fields(boxes, grid[2]), &unused), LAD_ERR_INDEX, "the array has 2 elements");
    CHECK_FAILS(lad_buf_info(lad_fields(boxes, grid[i]), &unused), LAD_ERR_ARG, "must be written as a number");
    CHECK_FAILS(lad_buf_info(lad_fields(boxes, centre, centre.y), &unused), LAD_ERR_ARG, "'centre.y' overlap");
}

TEST(indices_from_a_field) {
    const int values[4] = {10, 11, 12, 13};
    lad_vec(cell) v = {0};
    const lad_buf picked = lad_pick(values, lad_fields(&v, y));
    CHECK_OK(lad_push(&v, (cell){1, 0, 3}) || lad_push(&v, (cell){2, 0, 1}));
    CHECK_HOLDS(int, picked, 13, 11);
    CHECK_HOLDS(int, lad_pick(values, lad_fields(lad_span(v.data, 2), tag)), 11, 12);
    lad_vec_free(&v);
}

TEST(what_a_join_counts_in) {
    cell four[4] = {{0, 0, 0}};
    int ints[3] = {0};
    const lad_type *every_other = NULL;
    CHECK_OK(lad_type_vector(2, 1, 2, lad_type_of(cell), &every_other));
    const lad_buf numbers[] = {lad_fields(four, x, y), lad_buf_of(ints)},
                  structs[] = {lad_typed(four, 1, every_other), lad_buf_of(four)}, mixed[] = {numbers[1], structs[1]};
    CHECK(buf_details(lad_join(numbers, 2)).count == 11 && buf_details(lad_join(numbers, 2)).type == lad_type_of(int));
    CHECK(buf_details(lad_join(structs, 2)).count == 6 && buf_details(lad_join(structs, 2)).type == lad_type_of(cell));
    CHECK(buf_details(lad_join(mixed, 2)).count == 1 && !buf_details(lad_join(mixed, 2)).type);
    lad_type_free(&every_other);
}

/// Checking all of them for each range would make streaming a pick quadratic.
TEST(a_range_checks_only_its_own_indices) {
    int table[2][12], index[12], got[4];
    count_up(table, sizeof table);
    for (int i = 0; i < 12; i++) index[i] = 11 - i;
    index[5] = 12;
    const lad_buf rows = lad_transpose(lad_pick(lad_transpose(table), index));
    CHECK_OK(lad_pack_range(rows, 10 * sizeof(int), sizeof got, got));
    CHECK_VALUES(int, got, 1, 0, 23, 22);
    CHECK_FAILS(lad_pack_range(rows, 5 * sizeof(int) - 1, 2, got), LAD_ERR_INDEX, "index number 5 is 12");
    CHECK_FAILS(lad_unpack_range(rows, 18 * sizeof(int) - 1, 1, got), LAD_ERR_INDEX, "index number 5 is 12");
    index[5] = 6;
    index[0] = -1;
    CHECK_FAILS(lad_pack_range(lad_join(&rows, 1), 10 * sizeof(int), sizeof got, got), LAD_ERR_INDEX, "number 0 is -1");
}

#ifdef __SIZEOF_INT128__
TEST(sizes_of_128_bits) {
    const int values[4] = {1, 2, 3, 4};
    const __uint128_t two = 2, huge = two + ((__uint128_t)1 << 64);
    const lad_type *type = NULL;
    lad_buf_details unused;
    CHECK_HOLDS(int, lad_span(values, two), 1, 2);
    CHECK_FAILS(lad_buf_info(lad_span(values, huge), &unused), LAD_ERR_ARG, "a length does not fit in ptrdiff_t");
    CHECK_FAILS(lad_buf_info(lad_slice(values, huge), &unused), LAD_ERR_INDEX, "");
    CHECK_FAILS(lad_type_contiguous(huge, lad_type_of(char), &type), LAD_ERR_ARG, "a count does not fit");
    CHECK_FAILS(lad_type_hvector(2, 1, huge, lad_type_of(char), &type), LAD_ERR_OVERFLOW, "");
}
#endif

/// The macro works out most slices itself, and leaves the others to the function.
TEST(the_macro_slices_as_the_function_does) {
    enum { ROWS = 4, REACH = ROWS + 2 };
    static short table[ROWS][3];
    int accepted = 0;
    for (ptrdiff_t begin = -REACH; begin <= REACH; begin++) {
        for (ptrdiff_t end = -REACH; end <= REACH; end++) {
            for (ptrdiff_t step = -REACH; step <= REACH; step++) {
                check_context("lad_step(%td, %td, %td)", begin, end, step);
                const lad_axis axes[] = {lad_step(begin, end, step), LAD_ALL};
                lad_buf_details a, b;
                const lad_err err = lad_buf_info(lad_slice(table, axes[0], LAD_ALL), &a);
                const lad_buf by_function = (lad_slice)(lad_buf_of(table), 2, axes);
                if (!CHECK(lad_buf_info(by_function, &b) == err) || err) continue;
                CHECK(a.data == b.data && a.count == b.count && a.shape[0] == b.shape[0] &&
                      a.strides[0] == b.strides[0]);
                accepted += step < 0 && a.count;
            }
        }
    }
    CHECK(accepted == REACH * ROWS * (ROWS + 1) / 2);
}
