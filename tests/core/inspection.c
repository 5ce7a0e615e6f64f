/* Comparing, naming, labelling and printing types. */
#include "expect.h"

/// A struct type of one element each of three types.
static const lad_type *triple(const lad_type *a, const lad_type *b, const lad_type *c, ptrdiff_t at_b, ptrdiff_t at_c) {
    const size_t lengths[] = {1, 1, 1};
    const ptrdiff_t displs[] = {0, at_b, at_c};
    const lad_type *t = NULL, *const members[] = {a, b, c};
    CHECK_OK(lad_type_struct(3, lengths, displs, members, &t));
    return t;
}

typedef enum { UNRELATED, MATCHING, EQUAL } likeness;

/// Frees `made`.
static bool compares_as(const lad_type *made, const lad_type *other, likeness expected) {
    const lad_signature a = type_details(made).signature, b = type_details(other).signature;
    const bool matches = lad_type_matches(made, other), equal = lad_type_equal(made, other);
    lad_type_free(&made);
    return matches == (expected != UNRELATED) && equal == (expected == EQUAL) &&
           same_bytes(&a, &b, sizeof a) == matches;
}

TEST(equality_and_signatures) {
    const lad_type *s = &lad_builtin_short, *i = &lad_builtin_int, *c = lad_type_of(cell), *t = NULL, *three = NULL;
    CHECK(compares_as(triple(s, i, i, 4, 8), c, EQUAL));
    CHECK(compares_as(triple(s, i, i, 8, 4), c, MATCHING));
    CHECK(compares_as(triple(i, s, i, 4, 8), c, UNRELATED));
    CHECK(compares_as(triple(s, i, &lad_builtin_uint, 4, 8), c, UNRELATED));
    CHECK_OK(lad_type_resized(c, 0, 16, &t));
    CHECK(compares_as(t, c, MATCHING));
    CHECK_OK(lad_type_dup(c, &t));
    CHECK(compares_as(t, c, EQUAL));

    CHECK_OK(lad_type_contiguous(3, i, &three));
    CHECK(compares_as(triple(i, i, i, 4, 8), three, EQUAL));
    CHECK_OK(lad_type_vector(3, 1, 1, i, &t));
    CHECK(compares_as(t, three, EQUAL));
    CHECK_OK(lad_type_vector(3, 1, 2, i, &t));
    CHECK(compares_as(t, three, MATCHING));
    CHECK_OK(lad_type_opaque(12, &t));
    CHECK(compares_as(t, three, UNRELATED));
    CHECK(compares_as(three, i, UNRELATED));

    CHECK(lad_type_matches(&lad_builtin_mpi_long, &lad_builtin_long));
    CHECK(!lad_type_equal(NULL, i) && !lad_type_matches(i, NULL));
}

TEST(names) {
    const lad_type *t = NULL, *copy = NULL;
    char name[] = "column";
    CHECK_OK(lad_type_vector(2, 1, 2, &lad_builtin_int, &t));
    CHECK(strcmp(lad_type_name(t), "vector") == 0);
    CHECK_OK(lad_type_set_name(t, name));
    name[0] = 'X';
    CHECK_OK(lad_type_set_name(t, lad_type_name(t)));
    CHECK_OK(lad_type_dup(t, &copy));
    CHECK_OK(lad_type_set_name(t, "row"));
    CHECK(strcmp(lad_type_name(copy), "column") == 0 && strcmp(lad_type_name(t), "row") == 0);
    CHECK_FAILS(lad_type_set_name(t, NULL), LAD_ERR_ARG, "the name is NULL");
    CHECK_FAILS(lad_type_set_name(lad_type_of(cell), "mine"), LAD_ERR_TYPE, "cell keeps its C name");
    lad_type_free(&t);
    lad_type_free(&copy);
}

static void count_destruction(void *count) { ++*(int *)count; }

TEST(attributes) {
    static const lad_key key = {count_destruction}, plain = {NULL};
    int replaced = 0, deleted = 0, last = 0;
    const lad_type *t = NULL, *copy = NULL;
    CHECK_OK(lad_type_opaque(4, &t));
    CHECK(lad_type_get_attr(t, &key) == NULL);
    CHECK_OK(lad_type_set_attr(t, &plain, &last));
    CHECK_OK(lad_type_set_attr(t, &key, &replaced));
    CHECK_OK(lad_type_set_attr(t, &key, &replaced));
    CHECK(lad_type_get_attr(t, &key) == &replaced && replaced == 0);
    CHECK_OK(lad_type_set_attr(t, &key, &deleted));
    CHECK(replaced == 1 && deleted == 0);
    CHECK_OK(lad_type_delete_attr(t, &key));
    CHECK_OK(lad_type_delete_attr(t, &key));
    CHECK(deleted == 1 && lad_type_get_attr(t, &key) == NULL && lad_type_get_attr(t, &plain) == &last);
    CHECK_FAILS(lad_type_set_attr(t, NULL, &last), LAD_ERR_ARG, "the key is NULL");

    CHECK_OK(lad_type_set_attr(t, &key, &last));
    CHECK_OK(lad_type_dup(t, &copy));
    CHECK(lad_type_get_attr(copy, &key) == NULL);
    lad_type_free(&t);
    lad_type_free(&copy);
    CHECK(last == 1);

    CHECK_OK(lad_type_set_attr(&lad_builtin_int, &key, &last));
    CHECK(lad_type_get_attr(lad_type_of(int), &key) == &last && !lad_type_get_attr(lad_type_of(unsigned), &key));
    CHECK_OK(lad_type_delete_attr(&lad_builtin_int, &key));
    CHECK(last == 2);
}

TEST(format) {
    const lad_type *t = NULL, *padded = NULL;
    CHECK(formats_as(&lad_builtin_double, LAD_AS_TEXT, "double"));
    CHECK(formats_as(lad_type_of(particle), LAD_AS_TEXT,
                     "particle {pos: 3 x double @0, vel: 3 x double @24, id: long @48, kind: char @56}"));
    CHECK_OK(lad_type_vector(2, 2, -3, &lad_builtin_short, &t));
    CHECK(formats_as(t, LAD_AS_TEXT, "vector {2 x block {2 x short} every -6}"));
    CHECK(formats_as(t, LAD_AS_DRAWING, "ssss..ssss"));
    CHECK_OK(lad_type_resized(t, -8, 15, &padded));
    CHECK(formats_as(padded, LAD_AS_DRAWING, "..ssss..ssss..."));
    lad_type_free(&padded);
    lad_type_free(&t);

    t = triple(&lad_builtin_int, &lad_builtin_float, &lad_builtin_char, 2, 7);
    CHECK(formats_as(t, LAD_AS_DRAWING, "ii**ff.c"));
    lad_type_free(&t);
}

TEST(format_into_little_room) {
    const lad_type *t = NULL;
    char text[12], one[1] = {'x'};
    CHECK_OK(lad_type_vector(1000000000, 1, 2, &lad_builtin_short, &t));
    CHECK_OK(lad_type_format(t, LAD_AS_DRAWING, text, sizeof text));
    CHECK(strcmp(text, "ss..ss..ss>") == 0);
    CHECK_OK(lad_type_format(t, LAD_AS_TEXT, text, sizeof text));
    CHECK(strcmp(text, "vector {...") == 0);
    CHECK_OK(lad_type_format(t, LAD_AS_TEXT, one, 1));
    CHECK_OK(lad_type_format(t, LAD_AS_DRAWING, one, 1));
    CHECK(one[0] == '\0');
    CHECK_FAILS(lad_type_format(t, LAD_AS_TEXT, text, 0), LAD_ERR_ARG, "no room");
    CHECK_FAILS(lad_type_format(t, (lad_format_style)9, text, sizeof text), LAD_ERR_ARG, "the style is 9");
    lad_type_free(&t);
}
