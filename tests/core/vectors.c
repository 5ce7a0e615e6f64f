/* lad_vec, on its own and as an output. */
#include "expect.h"

TEST(push) {
    lad_vec(int) v = {0};
    CHECK_OK(lad_push(&v, 7));
    for (int i = 1; i < 100; i++) CHECK_OK(lad_push(&v, v.data[v.len - 1] + 1));
    CHECK(v.len == 100 && v.cap >= 100 && v.data[0] == 7 && v.data[99] == 106);
    lad_vec_free(&v);
    CHECK(!v.data && !v.len && !v.cap);
    lad_vec_free(&v);

    lad_vec(cell) cells = {0};
    CHECK_OK(lad_push(&cells, (cell){1, 2, 3}));
    for (int i = 0; i < 40; i++) CHECK_OK(lad_push(&cells, cells.data[0]));
    CHECK(cells.len == 41 && cells.data[40].y == 3);
    lad_vec_free(&cells);
}

TEST(reserve_and_resize) {
    lad_vec(int) v = {0};
    CHECK_OK(lad_resize(&v, 0));
    CHECK_OK(lad_reserve(&v, 10));
    CHECK(v.len == 0 && v.cap >= 10);
    const int *const data = v.data;
    for (int i = 1; i <= 4; i++) CHECK_OK(lad_push(&v, i));
    CHECK_OK(lad_reserve(&v, 1));
    CHECK_OK(lad_resize(&v, 2));
    CHECK_OK(lad_resize(&v, 5));

    CHECK_FAILS(lad_resize(&v, -1), LAD_ERR_ARG, "a vector cannot hold -1 elements");
    CHECK_FAILS(lad_reserve(&v, -1), LAD_ERR_ARG, "a vector cannot hold -1 elements");
    CHECK(lad_reserve(&v, PTRDIFF_MAX / 2) != LAD_OK);
    CHECK(lad_resize(&v, PTRDIFF_MAX) != LAD_OK);
    CHECK(v.data == data && v.cap >= 10);
    CHECK_HOLDS(int, &v, 1, 2, 0, 0, 0);
    lad_vec_free(&v);
}

/// What becomes of "abc" when `arriving` is copied into it. It is left alone if `code` is an error.
static bool becomes(lad_resize_policy policy, const char *arriving, lad_err code, const char *expected) {
    lad_vec(char) v = {0};
    CHECK_OK(lad_copy("abc", &v));
    const bool ok = lad_copy(lad_str(arriving), &v, .resize = policy) == code && v.len == strlen(expected) &&
                    v.cap > v.len && strcmp(v.data, expected) == 0;
    lad_vec_free(&v);
    return ok;
}

TEST(policies) {
    CHECK(becomes(LAD_FIT, "", LAD_OK, ""));
    CHECK(becomes(LAD_FIT, "X", LAD_OK, "X"));
    CHECK(becomes(LAD_FIT, "WXYZ", LAD_OK, "WXYZ"));
    CHECK(becomes(LAD_GROW_ONLY, "", LAD_OK, "abc"));
    CHECK(becomes(LAD_GROW_ONLY, "X", LAD_OK, "Xbc"));
    CHECK(becomes(LAD_GROW_ONLY, "WXYZ", LAD_OK, "WXYZ"));
    CHECK(becomes(LAD_NO_RESIZE, "X", LAD_OK, "Xbc"));
    CHECK(becomes(LAD_NO_RESIZE, "XYZ", LAD_OK, "XYZ"));
    CHECK(becomes(LAD_NO_RESIZE, "WXYZ", LAD_ERR_TRUNCATE, "abc"));
    CHECK(becomes(LAD_APPEND, "", LAD_OK, "abc"));
    CHECK(becomes(LAD_APPEND, "WXYZ", LAD_OK, "abcWXYZ"));
    CHECK(becomes((lad_resize_policy)4, "X", LAD_ERR_ARG, "abc"));
}

TEST(empty_text_is_terminated) {
    lad_vec(char) v = {0};
    CHECK_OK(lad_copy("", &v));
    CHECK(v.len == 0 && v.data && v.data[0] == '\0');
    lad_vec_free(&v);
}

TEST(filling_a_vector_from_itself) {
    lad_vec(int) v = {0};
    const int start[] = {1, 2, 3}, order[] = {5, 0, 0, 1, 1, 2, 2};
    CHECK_OK(lad_copy(start, &v));
    CHECK_OK(lad_copy(lad_slice(&v, lad_step(2, -1, -1)), &v, .resize = LAD_APPEND));
    CHECK_HOLDS(int, &v, 1, 2, 3, 3, 2, 1);
    CHECK_OK(lad_copy(lad_pick(&v, order), &v));
    CHECK_HOLDS(int, &v, 1, 1, 1, 2, 2, 3, 3);
    CHECK_OK(lad_copy(lad_pick(order, &v), &v, .resize = LAD_APPEND));
    CHECK_HOLDS(int, &v, 1, 1, 1, 2, 2, 3, 3, 0, 0, 0, 0, 0, 1, 1);
    lad_vec_free(&v);
}

TEST(fields_of_a_growing_vector) {
    lad_vec(cell) v = {0};
    const int xs[] = {10, 20};
    CHECK_OK(lad_push(&v, (cell){1, 2, 3}));
    CHECK_OK(lad_copy(xs, lad_fields(&v, x)));
    CHECK_HOLDS(int, lad_fields(&v, x, y), 10, 3, 20, 0);
    CHECK_FAILS(lad_copy(lad_span(xs, 1), lad_fields(&v, x, y)), LAD_ERR_SIZE, "8 bytes each, but 4 bytes arrive");
    CHECK(v.len == 2);
    lad_vec_free(&v);
}

TEST(packed_vectors) {
    lad_vec(lad_byte) bytes = {0};
    lad_vec(int) v = {0};
    size_t used = 0;
    CHECK_OK(lad_pack(lad_value(4), &bytes));
    CHECK_OK(lad_pack(lad_value(5), &bytes, .resize = LAD_APPEND, .used = &used));
    CHECK(bytes.len == 8 && used == 4);
    CHECK_OK(lad_unpack(&bytes, &v));
    CHECK_OK(lad_unpack(&bytes, &v, .resize = LAD_APPEND, .used = &used));
    CHECK(used == 8);
    CHECK_FAILS(lad_unpack(lad_span(bytes.data, 7), &v), LAD_ERR_SIZE, "no whole number of int");
    CHECK_HOLDS(int, &v, 4, 5, 4, 5);
    lad_vec_free(&v);
    lad_vec_free(&bytes);
}

TEST(a_stored_buffer_follows_its_vector) {
    lad_vec(int) v = {0};
    const lad_buf whole = lad_buf_of(&v), picked = lad_pick(&v, &v);
    CHECK(lad_packed_size(whole) == 0);
    for (int i = 1; i <= 6; i++) CHECK_OK(lad_push(&v, i % 6));
    CHECK_HOLDS(int, whole, 1, 2, 3, 4, 5, 0);
    CHECK_HOLDS(int, picked, 2, 3, 4, 5, 0, 1);
    lad_vec_free(&v);
}

typedef struct {
    _Alignas(256) int value;
} lined;
LAD_STRUCT(lined, value);

/// Enough sizes, up to those that malloc maps, that no allocator passes by luck.
TEST(alignment_beyond_malloc) {
    lad_vec(lined) pushed = {0}, resized = {0}, filled = {0};
    for (int i = 0; i < 1000; i++) {
        CHECK_OK(lad_push(&pushed, (lined){i}));
        CHECK_OK(lad_resize(&resized, i + 1));
        CHECK_OK(lad_copy(lad_span(pushed.data + i, 1), &filled, .resize = LAD_APPEND));
        if (!CHECK(((uintptr_t)pushed.data | (uintptr_t)resized.data | (uintptr_t)filled.data) % 256 == 0)) break;
        CHECK(pushed.data[i / 2].value == i / 2 && filled.data[i / 2].value == i / 2 && resized.data[i].value == 0);
    }
    lad_vec_free(&pushed);
    lad_vec_free(&resized);
    lad_vec_free(&filled);
}
