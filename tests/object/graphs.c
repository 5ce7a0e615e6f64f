/* What comes back from a round trip, who owns it, and what cannot be encoded. */
#include "shared.h"

typedef struct {
    char **text;
    stop *first, *second;
    row *numbers;
} handles;
LAD_STRUCT(handles, LAD_REF(text), LAD_REF(first), LAD_REF(second), LAD_REF(numbers));

TEST_FORMATS(random_atlases) {
    for (uint64_t seed = 0; seed < 300; seed++) {
        check_context("seed %d, format %d", (int)seed, (int)format);
        atlas a, b = {.cache = &bytes};
        random_atlas(seed, &a);
        if (round_trip(lad_object(&a, .format = format, .pretty = seed % 2), lad_object(&b)))
            CHECK(same_atlas(&a, &b) && (!b.notes.len || !b.notes.data[b.notes.len]));
        CHECK_OK(lad_drop(&a));
        CHECK_OK(lad_drop(&b));
        CHECK(!b.capital && !b.mottos[1] && !b.cities.data && !b.cities.len && !b.cities.cap);
        CHECK(b.cache == &bytes && b.nx == a.nx);
        CHECK_OK(lad_drop(&b));
    }
}

TEST_FORMATS(flat_roots) {
    double x = 0;
    round_trip(lad_object(lad_value(2.5), .format = format), lad_object(&x));
    CHECK(x == 2.5);

    const int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    int same[2][3] = {{0}}, turned[3][2];
    round_trip(lad_object(grid, .format = format), lad_object(same));
    CHECK_VALUES(int, same, 1, 2, 3, 4, 5, 6);
    CHECK(lad_decode(&bytes, lad_object(turned)) == (format == LAD_JSON ? LAD_ERR_FORMAT : LAD_ERR_TYPE));

    int two[2] = {0};
    round_trip(lad_object(lad_span(grid[1], 2), .format = format), lad_object(two));
    CHECK_VALUES(int, two, 4, 5);
}

TEST_FORMATS(vector_roots) {
    lad_vec(char *) words = {(char *[]){"one", NULL, ""}, 3, 3}, copy = {0};
    if (round_trip(lad_object(&words, .format = format), lad_object(&copy)) && CHECK(copy.len == 3))
        CHECK(same_text(copy.data[0], "one") && !copy.data[1] && same_text(copy.data[2], ""));
    CHECK_OK(lad_drop(&copy));

    node ring[2] = {{1, &ring[1]}, {2, &ring[0]}};
    lad_vec(node) nodes = {ring, 2, 2}, back = {0};
    if (round_trip(lad_object(&nodes, .format = format), lad_object(&back)) && CHECK(back.len == 2))
        CHECK(back.data[0].next == &back.data[1] && back.data[1].next == back.data && back.data[1].value == 2);
    CHECK_OK(lad_drop(&back));

    lad_vec(point) none = {0}, stale = {&(point){0}, 1, 1};
    round_trip(lad_object(&none, .format = format), lad_object(&stale));
    CHECK(stale.len == 0);
    CHECK_OK(lad_drop(&stale));
}

TEST_FORMATS(references_to_pointers) {
    city oslo = {.name = "Oslo"};
    handles h = {&(char *){NULL}, &(stop){&oslo}, &(stop){&oslo}, &(row){(int32_t[]){7}, 1, 1}}, copy = {0};
    if (round_trip(lad_object(&h, .format = format), lad_object(&copy))) {
        CHECK(copy.text && !*copy.text && copy.first != copy.second && *copy.first == *copy.second);
        CHECK(same_text((*copy.first)->name, "Oslo") && copy.numbers->data[0] == 7);
    }
    CHECK_OK(lad_drop(&copy));
}

TEST_FORMATS(length_expression) {
    clash c = {1, 2, 0, (float[]){1, 2, 3}}, copy = {0};
    if (round_trip(lad_object(&c, .format = format), lad_object(&copy)))
        CHECK(same_bytes(copy.noise, c.noise, 3 * sizeof(float)));
    CHECK_OK(lad_drop(&copy));
    c.y1 = -2;
    CHECK_FAILS(lad_encode(lad_object(&c, .format = format), &bytes), LAD_ERR_ARG, "length of clash.noise is -1");
}

TEST_FORMATS(old_pointers_stay_the_callers) {
    node old = {5, NULL}, target = {6, &old}, loop = {7, &loop};
    round_trip(lad_object(&loop, .format = format), lad_object(&target));
    CHECK(target.value == 7 && target.next == &target && old.value == 5);
    CHECK_OK(lad_drop(&target));
}

TEST(a_list_of_a_million) { check_list(1000000, LAD_BINARY); }

TEST(byte_buffers) {
    node one = {1, NULL}, copy = {0};
    char room[40], small[8];
    size_t used = 0;
    CHECK_OK(lad_encode(lad_object(&one), room, .used = &used));
    CHECK(used == 19);
    CHECK_FAILS(lad_encode(lad_object(&one), small), LAD_ERR_SIZE, "holds 8 bytes");
    CHECK_FAILS(lad_decode(room, lad_object(&copy)), LAD_ERR_FORMAT, "21 bytes follow");

    CHECK_OK(lad_encode(lad_object(&one), &bytes));
    CHECK_OK(lad_encode(lad_object(&one), &bytes, .resize = LAD_APPEND));
    CHECK(bytes.len == 38 && same_bytes(bytes.data + 19, room, 19));

    CHECK_OK(lad_encode(lad_object(&one), lad_slice(room, lad_step(0, 38, 2))));
    CHECK_OK(lad_decode(lad_slice(room, lad_step(0, 38, 2)), lad_object(&copy)));
    CHECK(copy.value == 1);
}

TEST(refusals) {
    node one = {1, NULL};
    const node fixed = {0};
    int grid[2][2] = {{0}};
    CHECK_FAILS(lad_pack(&one, &bytes), LAD_ERR_TYPE, "write lad_object");
    CHECK_FAILS(lad_encode(grid, &bytes), LAD_ERR_BUFFER, "must be a lad_object");
    CHECK_FAILS(lad_encode(lad_object(lad_transpose(grid)), &bytes), LAD_ERR_BUFFER, "an object is one value");
    CHECK_FAILS(lad_encode(lad_object(&one, .format = 7), &bytes), LAD_ERR_ARG, ".format is 7");
    CHECK_FAILS(lad_decode(&bytes, lad_object(&fixed)), LAD_ERR_BUFFER, "const");

    road lane = {0};
    city pair[2] = {{.roads = {&lane, 1, 1}}, {.roads = {&lane, 1, 1}}}, broken = {.roads = {NULL, 2, 2}};
    CHECK_FAILS(lad_encode(lad_object(pair), &bytes), LAD_ERR_BUFFER, "only a LAD_REF can be shared");
    CHECK_FAILS(lad_encode(lad_object(&broken), &bytes), LAD_ERR_BUFFER, "2 elements at NULL");
}

typedef struct lined {
    _Alignas(128) int value;
    struct lined *next;
} lined;
LAD_STRUCT(lined, value, LAD_REF(next));

TEST_FORMATS(alignment_beyond_malloc) {
    lined list[4] = {{1, list + 1}, {2, list + 2}, {3, list + 3}, {4, NULL}}, got = {0};
    CHECK_OK(lad_encode(lad_object(lad_span(list, 1), .format = format), &bytes));
    CHECK_OK(lad_decode(&bytes, lad_object(lad_span(&got, 1))));
    int n = 0;
    for (const lined *p = &got; p; p = p->next) CHECK((uintptr_t)p % _Alignof(lined) == 0 && p->value == ++n);
    CHECK(n == 4);
    CHECK_OK(lad_drop(&got));
}
