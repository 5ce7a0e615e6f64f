/* lad_copy from any view to any view. Where they overlap, it acts as if it had read everything first. */
#include "expect.h"
#include "views.h"

TEST(random_views) {
    static view from, to;
    static unsigned char memory[2 * MOST_SPAN], expected[2 * MOST_SPAN];
    for (size_t number = 0; number < 1500; number++) {
        uint64_t seed = number;
        check_context("seed %zu", number);
        draw_view(&seed, &from, true);
        to.element = from.element;
        to.ndim = from.ndim;
        memcpy(to.shape, from.shape, sizeof to.shape);
        redraw_layout(&seed, &to, false);

        const size_t size = from.span + to.span, place = draw(&seed, 3);
        const size_t source = place ? 0 : draw(&seed, to.span),
                     target = place == 1 ? from.span : draw(&seed, from.span);
        draw_bytes(&seed, memory, size);
        memcpy(expected, memory, size);
        for (size_t i = 0; i < to.size; i++) (expected + target)[to.at[i]] = (memory + source)[from.at[i]];
        CHECK_OK(lad_copy(view_at(&from, memory + source), view_at(&to, memory + target)));
        CHECK(same_bytes(memory, expected, size));
    }
}

TEST(in_place) {
    int a[6], square[2][2] = {{1, 2}, {3, 4}};
    count_up(a, sizeof a);
    CHECK_OK(lad_copy(lad_span(a, 5), lad_span(a + 1, 5)));
    CHECK_VALUES(int, a, 0, 0, 1, 2, 3, 4);
    CHECK_OK(lad_copy(a, lad_slice(a, lad_step(5, -1, -1))));
    CHECK_VALUES(int, a, 4, 3, 2, 1, 0, 0);
    CHECK_OK(lad_copy(lad_transpose(square), square));
    CHECK_VALUES(int, square, 1, 3, 2, 4);

    cell cells[] = {{1, 2, 3}, {4, 5, 6}};
    CHECK_OK(lad_copy(lad_fields(cells, x, y), lad_fields(cells, y, x)));
    CHECK_HOLDS(int, lad_fields(cells, x, y), 3, 2, 6, 5);
}

/// The indices are read as they were before the call, even if it writes over them.
TEST(an_index_list_as_output) {
    int order[] = {2, 0, 1, 3};
    const int values[] = {1, 3, 0, 2};
    CHECK_OK(lad_copy(lad_pick(values, order), lad_slice(order, lad_step(3, -1, -1))));
    CHECK_VALUES(int, order, 2, 3, 1, 0);
    CHECK_OK(lad_copy(lad_pick(values, lad_span(order, 3)), lad_span(order + 1, 3)));
    CHECK_VALUES(int, order, 2, 0, 2, 3);

    int places[] = {1, 2, 0};
    const int arriving[] = {0, 2, 1};
    CHECK_OK(lad_copy(arriving, lad_pick(places, places)));
    CHECK_VALUES(int, places, 1, 0, 2);
}

TEST(one_signature_in_different_shapes) {
    const cell from = {1, 2, 3};
    short tag = 0;
    int grid[2][2] = {{0}};
    const lad_buf apart[] = {lad_buf_of(&tag), lad_slice(grid, LAD_ALL, 1)}, wrong[] = {apart[1], apart[0]};
    CHECK_OK(lad_copy(&from, lad_join(apart, 2)));
    CHECK(tag == 1);
    CHECK_VALUES(int, grid, 0, 2, 0, 3);
    CHECK_FAILS(lad_copy(&from, lad_join(wrong, 2)), LAD_ERR_TYPE, "cannot arrive as");

    lad_vec(cell) cells = {0};
    CHECK_OK(lad_copy(lad_join(apart, 2), &cells));
    CHECK(cells.len == 1 && cells.data[0].tag == 1 && cells.data[0].y == 3);
    lad_vec_free(&cells);
}

/// Between two strided views the data goes through a small temporary, piece by piece.
TEST(more_than_one_piece) {
    enum { NY = 301, NX = 403 };
    static int from[NY][NX], to[NX][NY];
    count_up(from, sizeof from);
    CHECK_OK(lad_copy(lad_transpose(from), lad_slice(to, LAD_ALL, lad_step(NY - 1, -1, -1))));
    int wrong = 0;
    for (int y = 0; y < NY; y++)
        for (int x = 0; x < NX; x++) wrong += to[x][NY - 1 - y] != y * NX + x;
    CHECK(wrong == 0);
}

TEST(every_range_of_a_join) {
    char text[] = "abcdef", out[8];
    const lad_buf parts[] = {lad_slice(text, lad_step(5, 2, -1)), LAD_NONE, lad_span(text, 2)};
    for (size_t begin = 0; begin <= 5; begin++) {
        for (size_t size = 0; begin + size <= 5; size++) {
            memset(out, '.', sizeof out);
            CHECK_OK(lad_pack_range(lad_join(parts, 3), begin, size, out));
            CHECK(same_bytes(out, &"fedab"[begin], size) && out[size] == '.');
        }
    }
    CHECK_OK(lad_unpack_range(lad_join(parts, 3), 1, 3, "XYZ"));
    CHECK(strcmp(text, "ZbcYXf") == 0);
}

/// A program built against another release passes a shorter or a longer struct.
TEST(options_of_other_releases) {
    const lad_buf in = lad_value((int16_t)0x0102);
    unsigned char packed[2] = {0};
    const lad_buf out = lad_buf_of(packed);
    size_t used = 0;
    struct {
        lad_pack_opts known;
        int later;
    } options = {{offsetof(lad_pack_opts, used), .portable = true, .used = &used}, 0};
    CHECK_OK((lad_pack)(&in, &out, &options.known));
    CHECK(packed[0] == 1 && packed[1] == 2 && used == 0);
    options.known.size = sizeof options;
    CHECK_OK((lad_pack)(&in, &out, &options.known));
    CHECK(used == 2);
}

TEST(a_join_names_the_kernel_of_its_largest_member) {
    static int grid[64][64];
    const lad_buf parts[] = {lad_span(*grid, 2), lad_transpose(grid), lad_span(*grid, 3)};
    CHECK(strcmp(lad_kernel_name(parts[0]), lad_kernel_name(parts[1])) != 0);
    CHECK(strcmp(lad_kernel_name(lad_join(parts, 3)), lad_kernel_name(parts[1])) == 0);
}

TEST(fields_of_a_run_time_type) {
    const cell cells[] = {{1, 2, 3}, {4, 5, 6}};
    const lad_type *copy = NULL;
    CHECK_OK(lad_type_dup(lad_type_of(cell), &copy));
    const lad_buf all = lad_typed(cells, 2, copy), swapped = (lad_fields)(all, "y, x");
    CHECK_HOLDS(int, swapped, 3, 2, 6, 5);
    lad_type_free(&copy);
}
