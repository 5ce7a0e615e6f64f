/* Holds both decoders to the manual's bound on memory, with the inputs that cost most for their size. */
#include "meter.h"
#include "random.h"

enum { BINARY_FACTOR = 160, JSON_FACTOR = 400, SLACK = 16384 };
enum { N = 16385 }; // just past a doubling of every table

typedef struct ring {
    struct ring *next;
} ring;
LAD_STRUCT(ring, LAD_REF(next));

typedef struct {
    char used, spare[999];
} hollow;
LAD_STRUCT(hollow, used, LAD_SKIP(spare));

typedef lad_vec(char *) strings;
LAD_VECTOR(strings);

static lad_vec(char) input;

/// Decodes `input` and drops the result. `per_byte` is the bound for this type.
static void measure(const char *name, lad_buf target, lad_err expected, size_t per_byte) {
    for (int round = 0; round < 2; round++) { // the first also fills the caches of types
        const ptrdiff_t before = heap_peak = heap_now;
        CHECK(lad_decode(&input, lad_object(target, .allow_missing = true)) == expected);
        const size_t peak = (size_t)(heap_peak - before);
        CHECK_OK(lad_drop(target));
        if (!round) continue;
        CHECK(heap_now == before);
        printf("%-28s %7.1f bytes for each of %zu\n", name, (double)peak / (double)input.len, input.len);
        CHECK(peak <= per_byte * input.len + SLACK && (expected || peak > input.len));
    }
}

static void measure_binary(const char *name, lad_buf source, lad_buf target, size_t element) {
    CHECK_OK(lad_encode(lad_object(source), &input));
    measure(name, target, LAD_OK, BINARY_FACTOR + element);
    input.len--;
    measure("  cut off", target, LAD_ERR_FORMAT, BINARY_FACTOR + element);
}

TEST(binary) {
    static char *empty[N];
    static strings nested[N];
    static ring rings[N];
    static hollow hollows[N];
    for (size_t i = 0; i < N; i++) {
        empty[i] = "";
        nested[i] = (strings){&empty[i], 1, 1};
        rings[i].next = &rings[i ? 0 : 1];
    }
    strings words = {0}, all_words = {empty, N, N};
    lad_vec(strings) lists = {0}, all_lists = {nested, N, N};
    lad_vec(ring) chain = {0}, all_rings = {rings, N, N};
    lad_vec(hollow) big = {0}, all_hollows = {hollows, N, N};
    measure_binary("empty strings", lad_buf_of(&all_words), lad_buf_of(&words), sizeof(char *));
    measure_binary("vectors of one string", lad_buf_of(&all_lists), lad_buf_of(&lists), sizeof(strings));
    measure_binary("shared references", lad_buf_of(&all_rings), lad_buf_of(&chain), sizeof(ring));
    for (size_t i = 0; i < N; i++) rings[i].next = &rings[i];
    measure_binary("a label for each", lad_buf_of(&all_rings), lad_buf_of(&chain), sizeof(ring));
    measure_binary("skipped fields", lad_buf_of(&all_hollows), lad_buf_of(&big), sizeof(hollow));
}

#if HAVE_JSON
/// Makes `input` an array of N of these.
static void repeat(const char *element) {
    input.len = 0;
    for (size_t i = 0; i < N; i++) {
        lad_push(&input, i ? ',' : '[');
        for (const char *c = element; *c; c++) lad_push(&input, *c);
    }
    lad_push(&input, ']');
}

TEST(json) {
    lad_vec(ring) chain = {0};
    lad_vec(hollow) big = {0};
    const char *const wrong[] = {"0", "[]", "[[[[[[[[]]]]]]]]", "[{}]", "{\"\":{\"\":{}}}"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        repeat(wrong[i]);
        measure(wrong[i], lad_buf_of(&chain), LAD_ERR_FORMAT, JSON_FACTOR + sizeof(ring));
    }
    repeat("{}");
    measure("{}", lad_buf_of(&chain), LAD_OK, JSON_FACTOR + sizeof(ring));
    measure("{} with skipped fields", lad_buf_of(&big), LAD_OK, JSON_FACTOR + sizeof(hollow));
}
#endif

int main(int argc, char **argv) {
    tests_select(argc, argv);
    if (!start_meter()) return 77;
    tests_run();
    lad_vec_free(&input);
    return tests_status();
}
