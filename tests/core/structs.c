/* The types that the compiler deduces: built-in ones, and those of LAD_STRUCT and LAD_OPAQUE. */
#include "elsewhere.h"
#include "support/mixed.h"

typedef enum { RED, GREEN } colour;
typedef particle atom;

struct box {
    char mark;
    cell corners[2][1];
    colour shade;
};
LAD_STRUCT(struct box, mark, corners, shade);

typedef struct __attribute__((packed)) {
    char c;
    double d;
    short s;
} tight;
LAD_STRUCT(tight, c, d, s);

typedef struct {
    char c;
    _Alignas(16) int i;
} aligned;
LAD_STRUCT(aligned, c, i);

typedef struct {
    int first, second;
} swapped;
LAD_STRUCT(swapped, second, first);

typedef union {
    int i;
    float f;
} either;
LAD_OPAQUE(either);

typedef struct {
    unsigned low : 3, high : 20;
} bits;
LAD_OPAQUE(bits);

typedef struct {
    int id;
    either value;
    double *cache;
    const char *address;
} annotated;
LAD_STRUCT(annotated, id, value, LAD_SKIP(cache), LAD_RAW(address));

LAD_DECLARE(struct tree);
struct tree {
    int value;
    lad_vec(struct tree) children;
};
LAD_STRUCT(struct tree, value, LAD_SKIP(children));

#define SIXTY_FOUR                                                                                                  \
    a0, a1, a2, a3, a4, a5, a6, a7, b0, b1, b2, b3, b4, b5, b6, b7, c0, c1, c2, c3, c4, c5, c6, c7, d0, d1, d2, d3, \
        d4, d5, d6, d7, e0, e1, e2, e3, e4, e5, e6, e7, f0, f1, f2, f3, f4, f5, f6, f7, g0, g1, g2, g3, g4, g5, g6, \
        g7, h0, h1, h2, h3, h4, h5, h6, h7
typedef struct {
    int SIXTY_FOUR;
} wide;
LAD_STRUCT(wide, SIXTY_FOUR);

#define BUILTIN(T, text) \
    { lad_type_of(T), sizeof(T), text }

TEST(builtins) {
    const struct {
        const lad_type *type;
        size_t size;
        const char *name;
    } all[] = {
        BUILTIN(char, "char"),
        BUILTIN(signed char, "signed char"),
        BUILTIN(unsigned char, "unsigned char"),
        BUILTIN(short, "short"),
        BUILTIN(unsigned short, "unsigned short"),
        BUILTIN(int, "int"),
        BUILTIN(unsigned, "unsigned"),
        BUILTIN(long, "long"),
        BUILTIN(unsigned long, "unsigned long"),
        BUILTIN(long long, "long long"),
        BUILTIN(unsigned long long, "unsigned long long"),
        BUILTIN(bool, "bool"),
        BUILTIN(lad_byte, "lad_byte"),
        BUILTIN(float, "float"),
        BUILTIN(double, "double"),
        BUILTIN(long double, "long double"),
        BUILTIN(float _Complex, "float complex"),
        BUILTIN(double _Complex, "double complex"),
        BUILTIN(long double _Complex, "long double complex"),
#ifdef __SIZEOF_INT128__
        BUILTIN(__int128_t, "__int128"),
        BUILTIN(__uint128_t, "unsigned __int128"),
#endif
    };
    for (size_t i = 0; i < LENGTH(all); i++) {
        const lad_type_details d = type_details(all[i].type);
        CHECK(strcmp(lad_type_name(all[i].type), all[i].name) == 0);
        CHECK(d.size == all[i].size && d.elements == 1 && d.nfields == 0);
        CHECK(d.lb == 0 && d.true_lb == 0 && (size_t)d.extent == d.size && d.true_extent == d.extent);
        for (size_t k = 0; k < LENGTH(all); k++) CHECK(lad_type_matches(all[i].type, all[k].type) == (i == k));
    }
}

TEST(type_of) {
    const volatile short qualified = 0;
    float grid[2][3] = {{0}}, (*rows)[3] = NULL;
    lad_vec(atom) atoms = {0};
    int evaluated = 0;
    CHECK(lad_type_of(qualified) == &lad_builtin_short);
    CHECK(lad_type_of(grid) == &lad_builtin_float && lad_type_of(rows) == &lad_builtin_float);
    CHECK(lad_type_of(1 + 2.0) == &lad_builtin_double);
    CHECK(lad_type_of(double[4]) == &lad_builtin_double);
    CHECK(lad_type_of(uint8_t) == &lad_builtin_uchar);
    CHECK(lad_type_of(colour) == &lad_builtin_uint && lad_type_of(const colour) == &lad_builtin_uint);
    CHECK(lad_type_of(const atom) == lad_type_of(particle));
    CHECK(lad_type_of(atoms) == lad_type_of(particle) && lad_type_of(&atoms) == lad_type_of(particle));
    CHECK(_Generic(atoms, lad_vec(particle) : true, default : false));
    CHECK(lad_type_of(evaluated++) == &lad_builtin_int && evaluated == 0);
}

TEST(fields_come_for_free) {
    const lad_type_details d = type_details(lad_type_of(struct box));
    CHECK(strcmp(lad_type_name(lad_type_of(struct box)), "struct box") == 0);
    CHECK(d.size == 25 && d.elements == 8 && d.extent == sizeof(struct box));
    if (!CHECK(d.nfields == 3)) return;
    const lad_field *corners = &d.fields[1];
    CHECK(strcmp(corners->name, "corners") == 0 && corners->type == lad_type_of(cell));
    CHECK(corners->offset == offsetof(struct box, corners) && corners->size == 2 * sizeof(cell));
    CHECK(corners->ndim == 2 && corners->shape[0] == 2 && corners->shape[1] == 1);
    CHECK(d.fields[0].ndim == 0 && d.fields[2].type == &lad_builtin_uint);
}

/// Copying an array of two moves the bytes under the drawing's letters, and no others.
static void check_layout(const lad_type *type, size_t size, const char *drawing) {
    _Alignas(16) unsigned char from[128], to[128] = {0};
    CHECK(formats_as(type, LAD_AS_DRAWING, drawing));
    if (!CHECK(strlen(drawing) == size)) return;
    for (size_t i = 0; i < sizeof from; i++) from[i] = (unsigned char)(i + 1);
    CHECK_OK(lad_copy(lad_typed(from, 2, type), lad_typed(to, 2, type)));
    for (size_t i = 0; i < sizeof to; i++) CHECK(to[i] == (i < 2 * size && drawing[i % size] != '.' ? from[i] : 0));
}
#define CHECK_LAYOUT(T, drawing) check_layout(lad_type_of(T), sizeof(T), drawing)

TEST(padding_stays_behind) {
    CHECK_LAYOUT(struct box, "c...ss..iiiiiiiiss..iiiiiiiiIIII");
    CHECK_LAYOUT(tight, "cddddddddss");
    CHECK_LAYOUT(aligned, "c...............iiii............");
    CHECK_LAYOUT(phasor, "c.......DDDDDDDDDDDDDDDD");
    CHECK_LAYOUT(padded, _Alignof(long double) == 16 ? "c...............ggggggggggggggggc..............."
                                                     : "c.......ggggggggggggggggc.......");
}

TEST(skip_raw_and_opaque) {
    CHECK_LAYOUT(either, "bbbb");
    CHECK_LAYOUT(bits, "bbbb");
    CHECK_LAYOUT(annotated, "iiiibbbb........bbbbbbbb");
    CHECK_LAYOUT(struct tree, "iiii............................");

    double mine = 0, theirs = 0;
    const annotated from = {7, {.i = 8}, &theirs, "here"};
    annotated to = {.cache = &mine};
    CHECK_OK(lad_copy(&from, &to));
    CHECK(to.id == 7 && to.value.i == 8 && to.cache == &mine && to.address == from.address);
    CHECK_FAILS(lad_copy(lad_fields(&from, cache), &to), LAD_ERR_TYPE, "annotated.cache is left out by LAD_SKIP");
}

TEST(fields_travel_as_listed) {
    const swapped pairs[] = {{1, 2}, {3, 4}};
    CHECK_HOLDS(int, pairs, 2, 1, 4, 3);
}

TEST(sixty_four_fields) {
    wide w;
    count_up(&w, sizeof w);
    CHECK(type_details(lad_type_of(wide)).nfields == 64);
    CHECK(packs_to(lad_buf_of(&w), false, &w, sizeof w));
    CHECK_HOLDS(int, lad_fields(&w, h7, a0, e1), 63, 0, 33);
}

TEST(two_files) {
    static const lad_key key = {NULL};
    static int value;
    CHECK(lad_type_equal(lad_type_of(particle), particle_type_elsewhere()));
    CHECK_OK(lad_type_set_attr(particle_type_elsewhere(), &key, &value));
    CHECK(lad_type_get_attr(lad_type_of(particle), &key) == &value);

    lad_vec(atom) all = {0};
    CHECK_OK(append_elsewhere(lad_value((particle){.id = 5, .kind = 'p'}), &all));
    CHECK(all.len == 1 && all.data[0].id == 5 && all.data[0].kind == 'p');
    lad_vec_free(&all);
}

#ifdef __FLT16_MANT_DIG__
__extension__ typedef _Float16 half;

static const lad_type *half_as_built_in(void) { return lad_type_of(lad_vec(half)); }

LAD_OPAQUE(half);

TEST(a_program_may_describe_float16_itself) {
    CHECK(half_as_built_in() == &lad_builtin_float16);
    CHECK(strcmp(lad_type_name(lad_type_of(half)), "half") == 0 && lad_type_of(lad_vec(half)) == lad_type_of(half));
}
#endif
