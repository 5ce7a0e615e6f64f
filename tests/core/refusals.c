/* Bad views and bad calls: each gets an error that names the cause, and changes nothing. */
#include "expect.h"

/* Everything that the refused calls could write to. */
static struct {
    int line[12], grid[3][4];
    cell cells[2];
    char bytes[16];
    lad_vec(char) vec;
    size_t used;
} m, before;

static void check_refusal(lad_err got, lad_err code, const char *words, int line) {
    check_code(got, code, words, __FILE__, line, words);
    check_that(same_bytes(&m, &before, sizeof m), __FILE__, line, "nothing changed", words);
}
#define CHECK_REFUSED(call, code, words) check_refusal(call, code, words, __LINE__)

/// The view is refused as an input and as an output, under the name that each call gives it.
static void check_bad(lad_buf view, lad_err code, const char *words, int line) {
    check_refusal(lad_pack(view, &m.vec, .used = &m.used), code, words, line);
    check_that(strstr(lad_last_error()->message, "lad_pack: 'view'"), __FILE__, line, "named", words);
    check_refusal(lad_copy(m.line, view), code, words, line);
    check_refusal(lad_buf_info(view, &(lad_buf_details){0}), code, words, line);
    check_that(lad_packed_size(view) == 0 && !lad_kernel_name(view), __FILE__, line, "no answer", words);
}
#define CHECK_BAD(view, code, words) check_bad(view, code, words, __LINE__)

BEFORE_EACH(fill_the_outputs) {
    count_up(&m, sizeof m);
    memset(&m.vec, 0, sizeof m.vec);
    memcpy(&before, &m, sizeof m);
}

TEST(message) {
    char expected[256];
    const int line = __LINE__ + 1;
    CHECK(lad_copy(lad_slice(m.grid, LAD_ALL, 4), m.line) == LAD_ERR_INDEX);
    (void)snprintf(expected, sizeof expected, "refusals.c:%d: lad_copy: %s", line,
                   "'lad_slice(m.grid, LAD_ALL, 4)': index 4 is outside axis 1, which has 4 elements");
    CHECK_OK(lad_copy(m.line, m.line)); // a success leaves the last error alone
    const lad_error *error = lad_last_error();
    check_that(strcmp(error->message, expected) == 0, __FILE__, line, expected, error->message);
    CHECK(error->code == LAD_ERR_INDEX && error->mpi_code == 0);
    CHECK(error->line == line && strcmp(error->file, __FILE__) == 0);

    CHECK_REFUSED(lad_copy("a,\")", m.bytes), LAD_ERR_SIZE, "'\"a,\\\")\"' holds 4 char, but 'm.bytes' holds 16 char");
    CHECK_REFUSED((lad_copy)(NULL, NULL, NULL), LAD_ERR_BUFFER, "argument 1: it is NULL");
    CHECK(lad_last_error()->line == 0 && !*lad_last_error()->file);
}

TEST(every_code_has_its_own_text) {
    for (lad_err a = -1; a <= LAD_ERR_MPI; a++)
        for (lad_err b = -1; b < a; b++) CHECK(strcmp(lad_strerror(a), lad_strerror(b)) != 0);
}

TEST(bad_memory) {
    int *const null = NULL, *volatile p = m.line;
    const ptrdiff_t three[] = {3}, far[] = {PTRDIFF_MAX};
    const size_t huge[] = {SIZE_MAX};
    CHECK_BAD(lad_span(p, -1), LAD_ERR_ARG, "a length of -1 is negative");
    CHECK_BAD(lad_span(p, PTRDIFF_MAX / 2), LAD_ERR_OVERFLOW, "the size overflows");
    CHECK_BAD(lad_span(null, 3), LAD_ERR_BUFFER, "it has 3 int at NULL");
    CHECK_BAD(lad_array(p, 2, -3), LAD_ERR_ARG, "a length of -3 is negative");
    CHECK_BAD(lad_array(p, 1L << 32, 1L << 32), LAD_ERR_OVERFLOW, "the size overflows");
    CHECK_BAD(lad_array(p, 1, 1, 1, 1, 1, 1, 1, 1, 1), LAD_ERR_LIMIT, "0 to 8 axes, not 9");
    CHECK_BAD(lad_strided(p, -1, three, far), LAD_ERR_LIMIT, "0 to 8 axes, not -1");
    CHECK_BAD(lad_strided(p, 1, three, far), LAD_ERR_OVERFLOW, "the strides overflow");
    CHECK_BAD(lad_strided(p, 1, huge, three), LAD_ERR_OVERFLOW, "axis 0 overflows");
    CHECK_BAD(lad_bytes(NULL, 1), LAD_ERR_BUFFER, "at NULL");
    CHECK_BAD(lad_str(NULL), LAD_ERR_BUFFER, "the string is NULL");
    CHECK_BAD(lad_raw(p, 1, NULL), LAD_ERR_TYPE, "NULL");
    CHECK_BAD(lad_raw(NULL, 1, &lad_builtin_int), LAD_ERR_BUFFER, "does not hold absolute addresses");
    CHECK_BAD(LAD_IN_PLACE, LAD_ERR_BUFFER, "LAD_IN_PLACE is not allowed");
}

TEST(spans_past_a_known_end) {
    static int four[4];
    const int two[] = {2}, wide[] = {16};
    CHECK_BAD(lad_span(four, 5), LAD_ERR_INDEX, "it takes 5 int, but the memory there holds 4");
    CHECK_BAD(lad_array(four, 2, 3), LAD_ERR_INDEX, "it takes 6 int, but the memory there holds 4");
    CHECK_BAD(lad_strided(four, 1, two, wide), LAD_ERR_INDEX, "past the end");
}

TEST(bad_axes) {
    CHECK_BAD(lad_slice(m.grid, -1, LAD_ALL), LAD_ERR_INDEX, "index -1 is outside axis 0, which has 3 elements");
    CHECK_BAD(lad_slice(m.grid, 0), LAD_ERR_INDEX, "names 1 axes, but the buffer has 2");
    CHECK_BAD(lad_slice(m.line, lad_range(0, 13)), LAD_ERR_INDEX, "from 0 to 13 by 1 does not fit axis 0");
    CHECK_BAD(lad_slice(m.line, lad_range(5, 4)), LAD_ERR_INDEX, "from 5 to 4");
    CHECK_BAD(lad_slice(m.line, lad_step(12, 0, -1)), LAD_ERR_INDEX, "from 12 to 0 by -1");
    CHECK_BAD(lad_slice(m.line, lad_step(3, -2, -1)), LAD_ERR_INDEX, "from 3 to -2 by -1");
    CHECK_BAD(lad_slice(m.line, lad_step(0, 4, 0)), LAD_ERR_ARG, "the step on axis 0 is 0");
    CHECK_BAD(lad_permute(m.grid, 0), LAD_ERR_INDEX, "names 1 axes, but the buffer has 2");
    CHECK_BAD(lad_permute(m.grid, 1, 1), LAD_ERR_INDEX, "each axis from 0 to 1 once, but names 1");
    CHECK_BAD(lad_permute(m.grid, 0, 2), LAD_ERR_INDEX, "but names 2");
}

TEST(the_first_error_is_carried) {
    const lad_buf bad = lad_slice(m.line, 12);
    const int zero[] = {0};
    CHECK_BAD(lad_permute(lad_transpose(lad_slice(bad, 0, 0)), 5), LAD_ERR_INDEX, "index 12 is outside");
    CHECK_BAD(lad_typed(lad_fields(lad_pick(bad, zero), x), 1, &lad_builtin_int), LAD_ERR_INDEX, "index 12 is outside");
    CHECK_BAD(lad_pick(m.line, bad), LAD_ERR_INDEX, "in the indices, index 12 is outside");
    const lad_buf members[] = {lad_buf_of(m.line), bad};
    CHECK_BAD(lad_join(members, 2), LAD_ERR_INDEX, "member 1: index 12 is outside");
}

TEST(bad_selections) {
    const int past[] = {0, 3}, zero[] = {0};
    const signed char negative[] = {-1};
    const uint64_t huge[] = {UINT64_MAX};
    const double real[] = {0};
    const lad_buf cells = lad_buf_of(m.cells);
    CHECK_BAD(lad_pick(m.grid, past), LAD_ERR_INDEX, "index number 1 is 3, but there are 3 rows");
    CHECK_BAD(lad_pick(m.grid, negative), LAD_ERR_INDEX, "index number 0 is -1");
    CHECK_BAD(lad_pick(m.grid, huge), LAD_ERR_INDEX, "index number 0 is too large");
    const int first[] = {0};
    CHECK_BAD(lad_pick(m.grid, lad_pick(first, first)), LAD_ERR_TYPE, "the indices cannot be a pick");
    CHECK_BAD(lad_pick(m.grid, real), LAD_ERR_TYPE, "the indices must be integers");
    CHECK_BAD(lad_pick(m.line, m.grid), LAD_ERR_TYPE, "along one axis");
    const lad_buf far_apart = lad_strided(m.line, 1, (const int[]){2}, (const int[]){INT32_MIN});
    CHECK_BAD(lad_pick(m.grid, far_apart), LAD_ERR_LIMIT, "the indices lie 2 GiB or more apart");
    CHECK_BAD(lad_slice(lad_pick(m.line, zero), 1), LAD_ERR_INDEX, "index 1 is outside axis 0, which has 1");
    CHECK_BAD((lad_value)(m.line, NULL), LAD_ERR_ARG, "lad_value takes a C type");
    CHECK_BAD(lad_pick(&m.used, zero), LAD_ERR_BUFFER, "needs rows");
    CHECK_BAD(lad_pick(lad_pick(m.grid, zero), zero), LAD_ERR_BUFFER, "only one lad_pick");
    CHECK_BAD(lad_fields(cells, z), LAD_ERR_TYPE, "cell has no field 'z'");
    CHECK_BAD((lad_fields)(cells, "x, x"), LAD_ERR_ARG, "field 'x' is named twice");
    CHECK_BAD(lad_fields(lad_fields(cells, x, y), x), LAD_ERR_BUFFER, "only one lad_fields");
    CHECK_BAD(lad_parts(lad_parts(m.line, zero), zero), LAD_ERR_BUFFER, "only one lad_parts");
    CHECK_REFUSED(lad_copy(m.grid, lad_parts(m.line, zero)), LAD_ERR_BUFFER, "lad_parts is only for");
    CHECK_BAD(lad_typed(m.line, 7, &lad_builtin_double), LAD_ERR_INDEX, "covers bytes 0 to 56, but the buffer has 48");
    CHECK_BAD(lad_typed(m.line, -1, &lad_builtin_int), LAD_ERR_ARG, "-1 is negative");
    CHECK_BAD(lad_typed(lad_transpose(m.grid), 1, &lad_builtin_int), LAD_ERR_BUFFER, "needs contiguous memory");
}

TEST(bad_joins) {
    lad_buf loop[1] = {LAD_NONE};
    loop[0] = lad_join(loop, 1);
    CHECK_BAD(loop[0], LAD_ERR_LIMIT, "joins nest at most 100 deep");
    CHECK_BAD(lad_join(loop, -1), LAD_ERR_ARG, "-1 is negative");
    CHECK_BAD(lad_join(NULL, 2), LAD_ERR_BUFFER, "2 members at NULL");
    CHECK_BAD(lad_transpose(loop[0]), LAD_ERR_BUFFER, "lad_transpose cannot take a join");
}

TEST(bad_outputs) {
    const int twelve[] = {12}, still[] = {0}, narrow[] = {2}, *constant = m.line;
    const lad_buf twice[] = {lad_span(m.line, 6), lad_span(m.line + 5, 6)};
    CHECK_REFUSED(lad_copy(m.grid, lad_span(constant, 12)), LAD_ERR_BUFFER, "cannot be an output");
    CHECK_REFUSED(lad_copy(m.grid, lad_typed(lad_span(constant, 12), 12, &lad_builtin_int)), LAD_ERR_BUFFER, "const");
    CHECK_REFUSED(lad_copy(twelve, lad_value(1)), LAD_ERR_BUFFER, "input only");
    CHECK_REFUSED(lad_copy("a", lad_str(m.bytes)), LAD_ERR_BUFFER, "input only");
    CHECK_REFUSED(lad_copy(m.grid, lad_strided(m.line, 1, twelve, still)), LAD_ERR_OVERLAP, "its elements overlap");
    CHECK_REFUSED(lad_copy(m.grid, lad_strided(m.line, 1, twelve, narrow)), LAD_ERR_OVERLAP, "its elements overlap");
    CHECK_REFUSED(lad_copy(m.grid, lad_join(twice, 2)), LAD_ERR_OVERLAP, "its elements overlap");
}

TEST(buffers_that_disagree) {
    CHECK_REFUSED(lad_copy(m.grid[1], m.line), LAD_ERR_SIZE, "'m.grid[1]' holds 4 int, but 'm.line' holds 12 int");
    CHECK_REFUSED(lad_copy(m.grid[1], m.bytes), LAD_ERR_TYPE,
                  "holds int, which cannot arrive as the char of 'm.bytes'");
    CHECK_REFUSED(lad_copy(m.cells, &m.vec), LAD_ERR_TYPE, "holds cell");
    CHECK_REFUSED(lad_pack(m.grid, m.bytes, .used = &m.used), LAD_ERR_SIZE, "16 bytes, but 'm.grid' packs into 48");
    CHECK_REFUSED(lad_pack(m.grid, m.line), LAD_ERR_TYPE, "packed data is lad_byte or a character type");
    CHECK_REFUSED(lad_unpack(m.bytes, m.grid, .used = &m.used), LAD_ERR_SIZE, "16 bytes, but 'm.grid' needs 48");
    CHECK_REFUSED(lad_pack_range(m.grid, 40, 9, m.bytes), LAD_ERR_INDEX, "9 bytes from 40 are outside the 48");
    CHECK_REFUSED(lad_unpack_range(m.grid, -1, 2, m.bytes), LAD_ERR_INDEX, "outside the 48");
    CHECK_REFUSED(lad_pack_range(m.grid, 0, 1, NULL), LAD_ERR_BUFFER, "at NULL");
}
