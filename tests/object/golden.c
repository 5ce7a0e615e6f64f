/* Files that every later version must read, on any machine. Never rewrite them: add more. */
#include "shared.h"

static const atlas *golden_atlas(void) {
    static atlas a;
    static city cities[2], island = {"Troms\xC3\xB8", {0}, &island};
    static road roads[] = {{&cities[1], &a, 463.5F}, {&island, NULL, 0.1F}};
    static double heights[] = {0.1, -0.0, 1e300, 5e-324, __builtin_inf(), -2}, scale = 25000;
    static char *labels[] = {"north", NULL}, *names[] = {"", "a \"b\"\n", "Latin \xE9"}, notes[] = "draft";
    static point points[] = {{1.5, -1}, {-2.25, 300}};
    static int32_t numbers[] = {1, -2, 70000};
    static row rows[] = {{numbers, 3, 3}, {0}};
    static stop tour[] = {&island, NULL, &cities[0]};
    cities[0] = (city){"Oslo", {roads, 2, 2}, NULL};
    cities[1] = (city){"Bergen", {0}, &cities[0]};
    a = (atlas){.capital = &cities[0],
                .survey = {true,
                           'k',
                           -8,
                           65535,
                           -70000,
                           INT64_MIN,
                           UINT64_MAX,
                           0.3F,
                           __builtin_complex(1.0, -0.5),
                           1.25L,
                           "NO",
                           {{1, 2, 3}, {4, 5, 6}},
                           {{9, 8, 7}},
                           {0, 255}},
                .nx = 2,
                .ny = 3,
                .nlabels = 2,
                .heights = heights,
                .labels = labels,
                .mottos = {NULL, "onward"},
                .scales = {&scale, &scale},
                .notes = {notes, 5, 5},
                .names = {names, 3, 3},
                .points = {points, 2, 2},
                .cities = {cities, 2, 2},
                .rows = {rows, 2, 2},
                .tour = {tour, 3, 3}};
    return &a;
}

static void check_golden_file(const char *name, lad_object_format format) {
    char path[4096], contents[8192];
    (void)snprintf(path, sizeof path, "%s/%s", GOLDEN_FOLDER, name);
    FILE *file = fopen(path, "rb");
    if (!CHECK(file != NULL)) return;
    const size_t length = fread(contents, 1, sizeof contents, file);
    (void)fclose(file);

    const atlas *expected = golden_atlas();
    atlas read = {0};
    CHECK_OK(lad_decode(lad_span(contents, length), lad_object(&read)));
    CHECK(same_atlas(expected, &read));
    // JSON's white space is json-c's to choose, but the binary form is fixed.
    if (format == LAD_BINARY && CHECK_OK(lad_encode(lad_object(&read), &bytes)))
        CHECK(bytes.len == length && same_bytes(bytes.data, contents, length));
    CHECK_OK(lad_drop(&read));
}

TEST_FORMATS(atlas) { check_golden_file(format == LAD_JSON ? "atlas-v1.json" : "atlas-v1.bin", format); }
