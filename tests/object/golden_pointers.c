/* The golden files of objects with pointers, and of each form that a root can have. */
#include "atlas.h"
#include "golden.h"

/* Roots */

TEST_FORMATS(value_and_array_roots) {
    double number = 0;
    if (golden_decode("value-v1", format, lad_value(-0.1), lad_buf_of(&number))) CHECK(number == -0.1);

    const int32_t grid[2][3] = {{1, 2, 3}, {-4, -5, 70000}};
    int32_t read[2][3] = {{0}};
    if (golden_decode("array-v1", format, lad_buf_of(grid), lad_buf_of(read)))
        CHECK(same_bytes(grid, read, sizeof grid));

    const point *points = (const point[]){{1.5, -1}, {-2.25, 300}};
    point span[2] = {{0}};
    if (golden_decode("span-v1", format, lad_span(points, 2), lad_span(span, 2)))
        for (int i = 0; i < 2; i++) CHECK(span[i].x == points[i].x && span[i].tag == points[i].tag);
}

TEST_FORMATS(vector_roots) {
    int32_t numbers[200]; // more than a varint of one byte can count
    for (int i = 0; i < 200; i++) numbers[i] = i * i - 5000;
    const lad_vec(row) rows = {(row[]){{numbers, 200, 200}, {0}, {numbers + 7, 1, 1}}, 3, 3}, none = {0};
    lad_vec(row) read = {0};
    if (golden_decode("vectors-v1", format, lad_buf_of(&rows), lad_buf_of(&read)) && CHECK(read.len == 3)) {
        for (int i = 0; i < 3; i++) {
            const row *a = &rows.data[i], *b = &read.data[i];
            CHECK(a->len == b->len && same_bytes(a->data, b->data, a->len * sizeof *a->data));
        }
    }
    CHECK_OK(lad_drop(&read));

    read.len = 1;
    if (golden_decode("empty-v1", format, lad_buf_of(&none), lad_buf_of(&read))) CHECK(read.len == 0);
    lad_vec_free(&read);
}

/* Text */

enum { LINES = 8, LONG_LINE = 16500 }; // whose length is a varint of three bytes

typedef struct {
    char *lines[LINES];
    lad_vec(char) with_nul;
    uint32_t length;
    char *counted;
    char fixed[6];
} letter;
LAD_STRUCT(letter, LAD_TEXT(lines), with_nul, length, LAD_COUNTED(counted, length), fixed);

TEST_FORMATS(text) {
    static char long_line[LONG_LINE + 1];
    for (int i = 0; i < LONG_LINE; i++) long_line[i] = (char)('a' + i % 23);
    const letter written = {{NULL, "", "\"quoted\" \\ / \b\f\n\r\t\x01\x7F", "\xC3\xA6 \xE2\x82\xAC \xF0\x9F\x9A\xA2",
                             "not UTF-8: \xFF\xC3", "null", "NaN", long_line},
                            {(char[]){'a', 0, 'b'}, 3, 3},
                            4,
                            (char[]){'k', 'e', 'e', 'l'},
                            "a\0b"};
    letter read = {.fixed = "stale"};
    if (!golden_decode("text-v1", format, lad_buf_of(&written), lad_buf_of(&read))) return;
    for (int i = 0; i < LINES; i++) CHECK(same_text(written.lines[i], read.lines[i]));
    CHECK(read.with_nul.len == 3 && same_bytes(read.with_nul.data, "a\0b", 3));
    CHECK(read.length == 4 && same_bytes(read.counted, "keel", 4));
    CHECK(SAME_BITS(&written, &read, fixed));
    CHECK_OK(lad_drop(&read));
}

/* References */

typedef struct bead {
    int32_t value;
    struct bead *next, *previous;
} bead;
LAD_STRUCT(bead, value, LAD_REF(next), LAD_REF(previous));

/// Every bead is shared, so the labels outgrow one byte.
TEST_FORMATS(doubly_linked_ring) {
    enum { BEADS = 150 };
    bead ring[BEADS], read = {0};
    for (int i = 0; i < BEADS; i++) ring[i] = (bead){3 * i - 7, &ring[(i + 1) % BEADS], &ring[(i + BEADS - 1) % BEADS]};
    if (!golden_decode("ring-v1", format, lad_buf_of(&*ring), lad_buf_of(&read))) return;
    const bead *at = &read;
    for (int i = 0; i < BEADS && CHECK(at->value == 3 * i - 7 && at->next && at->next->previous == at); i++)
        at = at->next;
    CHECK(at == &read);
    CHECK_OK(lad_drop(&read));
}

typedef bead *handle;
LAD_POINTER(handle);

typedef struct {
    bead *to_field, *to_array, *to_vector, *to_counted; // before what they point into
    bead field, array[2];
    lad_vec(bead) vector;
    uint8_t count, zero;
    bead *counted, *absent;
    double *empty;
    bead *loop;
    handle *handles[2];
    int64_t *numbers[4];
    seal *seals[2];
} web;
LAD_STRUCT(web, LAD_REF(to_field), LAD_REF(to_array), LAD_REF(to_vector), LAD_REF(to_counted), field, array, vector,
           count, zero, LAD_COUNTED(counted, count), LAD_COUNTED(absent, count), LAD_COUNTED(empty, zero),
           LAD_REF(loop), LAD_REF(handles), LAD_REF(numbers), LAD_REF(seals));

static bool bead_is(const bead *l, int32_t value, const bead *next, const bead *previous) {
    return l && l->value == value && l->next == next && l->previous == previous;
}

static void check_web(const web *w) {
    if (!CHECK(w->vector.len == 2 && w->count == 2 && w->counted)) return;
    const bead *vector = w->vector.data;
    CHECK(w->to_field == &w->field && w->to_array == &w->array[1]);
    CHECK(w->to_vector == &vector[1] && w->to_counted == &w->counted[1]);
    CHECK(bead_is(&w->field, 1, &vector[0], NULL));
    CHECK(bead_is(&w->array[0], 2, NULL, NULL) && bead_is(&w->array[1], 3, NULL, &w->array[0]));
    CHECK(bead_is(&vector[0], 4, &w->counted[0], &w->field) && bead_is(&vector[1], 5, NULL, NULL));
    CHECK(bead_is(&w->counted[0], 6, NULL, NULL) && bead_is(&w->counted[1], 7, w->loop, NULL));
    CHECK(w->zero == 0 && !w->absent && w->empty);
    CHECK(bead_is(w->loop, 8, w->loop, w->loop));
    CHECK(w->handles[0] && w->handles[0] == w->handles[1] && *w->handles[0] == w->loop);
    CHECK(w->numbers[0] && w->numbers[0] == w->numbers[2] && *w->numbers[0] == INT64_MIN && !w->numbers[1]);
    CHECK(w->numbers[3] && *w->numbers[3] == 9);
    CHECK(w->seals[0] && w->seals[0] == w->seals[1] && same_bytes(w->seals[0], "\1\0\xFF", sizeof(seal)));
}

TEST_FORMATS(references) {
    web w, read = {.zero = 1};
    bead loop = {8, &loop, &loop}, counted[] = {{6, NULL, NULL}, {7, &loop, NULL}};
    bead vector[] = {{4, &counted[0], &w.field}, {5, NULL, NULL}};
    handle to_loop = &loop;
    int64_t shared = INT64_MIN, single = 9;
    seal stamp = {{1, 0, 255}};
    double unused = 0;
    w = (web){.to_field = &w.field,
              .to_array = &w.array[1],
              .to_vector = &vector[1],
              .to_counted = &counted[1],
              .field = {1, &vector[0], NULL},
              .array = {{2, NULL, NULL}, {3, NULL, &w.array[0]}},
              .vector = {vector, 2, 2},
              .count = 2,
              .counted = counted,
              .empty = &unused,
              .loop = &loop,
              .handles = {&to_loop, &to_loop},
              .numbers = {&shared, NULL, &shared, &single},
              .seals = {&stamp, &stamp}};
    if (!golden_decode("references-v1", format, lad_buf_of(&w), lad_buf_of(&read))) return;
    check_web(&read);
    CHECK_OK(lad_drop(&read));
}
