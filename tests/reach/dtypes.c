/* lad_type_numpy without Python: its text, and what it refuses. */
#include "support/test.h"

#include <lading/core.h>

#include <limits.h>

static char text[4096];

static lad_err describe(const lad_type *type, lad_layout layout) {
    return lad_type_numpy(type, layout, text, sizeof text);
}

typedef struct {
    char kind;
    void *cache;
    int32_t cells[2][3];
    char name[4];
} site;
LAD_STRUCT(site, name, kind, LAD_SKIP(cache), cells);

static const char site_text[] = "{'names': ['name', 'kind', 'cells'], 'formats': ['|S4', '|S1', ('>i4', (2, 3))], "
                                "'offsets': [0, 4, 5], 'itemsize': 29}";

TEST(text_is_whole_or_empty) {
    CHECK_OK(lad_type_numpy(lad_type_of(site), LAD_PORTABLE, text, sizeof site_text));
    CHECK(strcmp(text, site_text) == 0);
    for (size_t size = 1; size < sizeof site_text; size++) {
        memset(text, '#', sizeof text);
        CHECK_FAILS(lad_type_numpy(lad_type_of(site), LAD_PORTABLE, text, size), LAD_ERR_SIZE, "site needs more than");
        CHECK(text[0] == '\0' && text[size] == '#');
    }
}

TEST(bad_arguments) {
    CHECK_FAILS(describe(NULL, LAD_PACKED), LAD_ERR_TYPE, "the type is NULL");
    CHECK_FAILS(describe(lad_type_of(int), (lad_layout)3), LAD_ERR_ARG, "the layout is 3");
    CHECK_FAILS(lad_type_numpy(lad_type_of(int), LAD_PACKED, NULL, 9), LAD_ERR_ARG, "no room");
    CHECK_FAILS(lad_type_numpy(lad_type_of(int), LAD_PACKED, text, 0), LAD_ERR_ARG, "no room");
}

typedef struct {
    int id;
    char *name;
} person;
LAD_STRUCT(person, id, LAD_TEXT(name));

TEST(elements_that_numpy_lacks) {
    CHECK_FAILS(describe(lad_type_of(person), LAD_PACKED), LAD_ERR_TYPE, "person has pointers");
    CHECK_FAILS(describe(lad_type_of(long double), LAD_PORTABLE), LAD_ERR_TYPE, "binary128");
    CHECK_FAILS(describe(lad_type_of(long double _Complex), LAD_PORTABLE), LAD_ERR_TYPE, "binary128");
#ifdef __SIZEOF_INT128__
    CHECK_FAILS(describe(lad_type_of(__int128_t), LAD_IN_MEMORY), LAD_ERR_TYPE, "NumPy has no __int128");
    CHECK_FAILS(describe(lad_type_of(__uint128_t), LAD_PACKED), LAD_ERR_TYPE, "NumPy has no unsigned __int128");
#endif
}

/// Frees the type, which has a dtype only once it is packed.
static void check_only_packed(const lad_type **type, const char *words, const char *portable) {
    CHECK_FAILS(describe(*type, LAD_IN_MEMORY), LAD_ERR_TYPE, words);
    CHECK_OK(describe(*type, LAD_PORTABLE));
    CHECK(strcmp(text, portable) == 0);
    lad_type_free(type);
}

TEST(layouts_that_numpy_lacks) {
    const lad_type *type, *number = lad_type_of(int32_t);
    CHECK_OK(lad_type_vector(3, 1, 2, number, &type));
    check_only_packed(&type, "vector has a stride", "('>i4', (3,))");
    CHECK_OK(lad_type_resized(number, -4, 12, &type));
    check_only_packed(&type, "the bounds -4 and 8", "'>i4'");
    CHECK_OK(lad_type_resized(number, 0, -4, &type));
    check_only_packed(&type, "the bounds 0 and -4", "'>i4'");
    CHECK_OK(lad_type_resized(number, 0, 3, &type));
    check_only_packed(&type, "outside its extent", "'>i4'");
    CHECK_OK(lad_type_resized(lad_type_of(site), 0, offsetof(site, name) + 3, &type));
    check_only_packed(&type, "site reaches outside its extent", site_text);
}

TEST(limits) {
    const lad_type *type;
    CHECK_OK(lad_type_opaque(INT_MAX, &type));
    CHECK_OK(describe(type, LAD_PACKED));
    CHECK(strcmp(text, "'|V2147483647'") == 0);
    lad_type_free(&type);
    CHECK_OK(lad_type_opaque((ptrdiff_t)INT_MAX + 1, &type));
    CHECK_FAILS(describe(type, LAD_PACKED), LAD_ERR_LIMIT, "at most 2147483647");
    lad_type_free(&type);

    type = lad_type_of(char);
    for (int depth = 0; depth <= 64; depth++) {
        const lad_type *inner = type;
        CHECK_OK(describe(inner, LAD_PACKED));
        CHECK_OK(lad_type_contiguous(1, inner, &type));
        lad_type_free(&inner);
    }
    CHECK_FAILS(describe(type, LAD_PACKED), LAD_ERR_LIMIT, "at most 64 deep");
    lad_type_free(&type);
}
