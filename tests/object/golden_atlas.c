/* The golden files of a type with every kind of field. */
#include "atlas.h"
#include "golden.h"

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

TEST_FORMATS(atlas) {
    const atlas *written = golden_atlas();
    atlas read = {0};
    if (!golden_decode("atlas-v1", format, lad_buf_of(&*written), lad_buf_of(&read))) return;
    CHECK(same_atlas(written, &read));
    CHECK_OK(lad_drop(&read));
}
