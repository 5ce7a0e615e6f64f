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
