/* The JSON that is written, and what reading accepts and refuses. */
#include "shared.h"

#include <float.h>
#include <math.h>

#define READ(text, ...) lad_decode(lad_str(text), lad_object(__VA_ARGS__))

#if HAVE_JSON
static void check_text(lad_buf object, const char *expected, int line) {
    if (CHECK_OK(lad_encode(object, &bytes)))
        check_that(same_text(bytes.data, expected), __FILE__, line, expected, bytes.data);
}
#define CHECK_TEXT(x, expected) check_text(lad_object(x, .format = LAD_JSON), expected, __LINE__)

/// The value is written as this text, which reads back to the same bits.
#define CHECK_EXACT(T, value, text)                         \
    do {                                                    \
        T written = (value), back = 0;                      \
        CHECK_TEXT(&written, text);                         \
        CHECK_OK(READ(text, &back));                        \
        CHECK(same_bytes(&written, &back, sizeof written)); \
    } while (0)

static double with_bits(uint64_t bits) {
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

TEST(exact_numbers) {
    CHECK_EXACT(int64_t, INT64_MIN, "-9223372036854775808");
    CHECK_EXACT(uint64_t, UINT64_MAX, "18446744073709551615");
#ifdef __SIZEOF_INT128__
    CHECK_EXACT(__uint128_t, ~(__uint128_t)0, "340282366920938463463374607431768211455");
    CHECK_EXACT(__int128_t, (__int128_t)((__uint128_t)1 << 127), "-170141183460469231731687303715884105728");
#endif
    CHECK_EXACT(float, 0.1F, "0.1");
    CHECK_EXACT(double, 0.30000000000000004, "0.30000000000000004");
    CHECK_EXACT(double, DBL_MAX, "1.7976931348623157e+308");
    CHECK_EXACT(double, -0.0, "-0.0");
    CHECK_EXACT(double, (double)-INFINITY, "\"-Infinity\"");
    CHECK_EXACT(double, with_bits(0x7FF8000000000000), "\"NaN\"");
    CHECK_EXACT(double, with_bits(0xFFF8000000000000), "\"-NaN\"");
    CHECK_EXACT(double, with_bits(0x7FF8000000000123), "\"NaN:7ff8000000000123\"");
}

TEST(random_bits) {
    static struct {
        double doubles[2000];
        float floats[2000];
    } written, back;
    uint64_t seed = 1;
    noise(&seed, &written, sizeof written);
    written.doubles[0] = with_bits(1);
    written.doubles[1] = with_bits(0x7FF0000000000001);
    round_trip(lad_object(written.doubles, .format = LAD_JSON), lad_object(back.doubles));
    round_trip(lad_object(written.floats, .format = LAD_JSON), lad_object(back.floats));
    CHECK(same_bytes(&written, &back, sizeof back));
}

TEST(written_shapes) {
    node last = {2, NULL}, first = {1, &last};
    CHECK_TEXT(&first, "{\"value\":1,\"next\":{\"value\":2,\"next\":null}}");
    last.next = &first;
    CHECK_TEXT(&first, "{\"$id\":1,\"value\":1,\"next\":{\"value\":2,\"next\":{\"$ref\":1}}}");
    lad_vec(char *) words = {(char *[]){"a/\"\n", NULL, "\xE9"}, 3, 3};
    CHECK_TEXT(&words, "[\"a/\\\"\\n\",null,[233]]");
    const char codes[2][3] = {"ab", {'x', 0, 'y'}};
    CHECK_TEXT(codes, "[\"ab\",[120,0,121]]");
}

TEST(accepted_spellings) {
    point p = {0};
    CHECK_OK(READ("\xEF\xBB\xBF {\r\n\t\"t\\u0061g\" : 1e3 ,\r\n \"x\": -0}\r\n", &p));
    CHECK(p.tag == 1000 && p.x == 0 && signbit(p.x));

    int64_t whole[5] = {0};
    CHECK_OK(READ("[1.0, 120E-1, -0, 9007199254740993.000, 0e999999999999999999999]", whole));
    CHECK_VALUES(int64_t, whole, 1, 12, 0, 9007199254740993, 0);

    city c = {0};
    CHECK_OK(READ("{\"twin\": null, \"roads\": [], \"name\": \"\\u00f8\\ud83d\\udea2\\\\u0000\"}", &c));
    CHECK(same_text(c.name, "\xC3\xB8\xF0\x9F\x9A\xA2\\u0000"));
    CHECK_OK(lad_drop(&c));
}

TEST(missing_and_unknown_keys) {
    node other = {0}, n = {5, &other};
    CHECK_FAILS(READ("{\"next\": null}", &n), LAD_ERR_FORMAT, "at value: the key is missing");
    CHECK_FAILS(READ("{\"size\": 1}", &n, .allow_missing = true), LAD_ERR_FORMAT, "at size: node has no such field");
    CHECK_OK(READ("{\"size\": [1]}", &n, .allow_missing = true, .allow_unknown = true));
    CHECK(n.value == 5 && !n.next);
    CHECK_OK(READ("{\"next\": {}}", &n, .allow_missing = true));
    CHECK(n.value == 5 && n.next && n.next->value == 0);
    CHECK_OK(lad_drop(&n));
}

TEST(refused_texts) {
    static const struct {
        const char *text; ///< with ' for "
        lad_err code;
        const char *words;
    } cases[] = {
        {"[]", LAD_ERR_FORMAT, "at the top: expected an object, but found an array"},
        {"null", LAD_ERR_FORMAT, "expected an object, but found null"},
        {"{'points': [{}, {'tag': 32768}]}", LAD_ERR_RANGE, "at points[1].tag: 32768 does not fit in short"},
        {"{'cities': [{'roads': [{'km': 1e39}]}]}", LAD_ERR_RANGE, "at cities[0].roads[0].km: 1e39 does not fit"},
        {"{'heights': [1e-400]}", LAD_ERR_RANGE, "at heights[0]: 1e-400 does not fit"},
        {"{'nx': -1}", LAD_ERR_RANGE, "at nx: -1 does not fit"},
        {"{'nx': 1.5}", LAD_ERR_RANGE, "at nx: 1.5 is not a whole number"},
        {"{'nx': '1'}", LAD_ERR_FORMAT, "at nx: expected a number, but found a string"},
        {"{'survey': {'u64': 18446744073709551616}}", LAD_ERR_RANGE, "at survey.u64"},
        {"{'survey': {'open': 1}}", LAD_ERR_FORMAT, "at survey.open: expected true or false"},
        {"{'survey': {'f': 'NaN:00000001'}}", LAD_ERR_FORMAT, "at survey.f"},
        {"{'survey': {'code': 'abcde'}}", LAD_ERR_RANGE, "at survey.code: a string of 5 bytes"},
        {"{'survey': {'grid': [[1, 2, 3], [4]]}}", LAD_ERR_FORMAT, "at survey.grid[1]: expected 3 elements"},
        {"{'nx': 2, 'ny': 2, 'heights': [1]}", LAD_ERR_FORMAT, "at heights: atlas.heights has 1 elements"},
        {"{'rows': [null]}", LAD_ERR_FORMAT, "at rows[0]: expected an array, but found null"},
        {"{'names': [[97, 0]]}", LAD_ERR_FORMAT, "at names[0]: a string holds a NUL"},
        {"{'cache': null}", LAD_ERR_FORMAT, "at cache: atlas has no such field"},
        {"{'capital': {'$ref': 4}}", LAD_ERR_FORMAT, "at capital: nothing has the id 4"},
        {"{'$id': 1, 'capital': {'$ref': 1}}", LAD_ERR_FORMAT, "at capital: id 1 is of atlas, but a reference to city"},
        {"{'$id': 1, 'capital': {'$id': 1}}", LAD_ERR_FORMAT, "at capital: id 1 is given twice"},
        {"{'capital': {'$ref': 1, 'name': ''}}", LAD_ERR_FORMAT, "at capital: $ref must be the only key"},
        {"{'points': [{}, {'x': {}, '\\u0078': 2}]}", LAD_ERR_FORMAT,
         "column 27: the object has the key \"\\u0078\" twice"},
        {"{'nx': 1, 'a': {'ny': ':'}, 'ny': 2, 'nx' : 3, 'b': 4}", LAD_ERR_FORMAT,
         "column 38: the object has the key \"nx\" twice"},
        {"{'nx': 1,\n}", LAD_ERR_FORMAT, "at line 1, column 9: JSON allows no comma after the last item"},
        {"{'nx': 1} {}", LAD_ERR_FORMAT, "at line 1"},
        {"{'nx': 01}", LAD_ERR_FORMAT, "a number is malformed"},
        {"{'nx': NaN}", LAD_ERR_FORMAT, "at line 1, column 8: this is not JSON; write \"NaN\""},
        {"{\n// none\n}", LAD_ERR_FORMAT, "at line 2, column 1: this is not JSON, which has no comments"},
        {"{'notes': '\\ud83d'}", LAD_ERR_FORMAT, "half a surrogate pair"},
        {"{'notes': '\\u0000'}", LAD_ERR_FORMAT, "\\u0000"},
        {"{'notes': '\t'}", LAD_ERR_FORMAT, "control character"},
        {"{'notes': '\xE9'}", LAD_ERR_FORMAT, "column 12: the text is not UTF-8"},
        {"\xFF\xFE{", LAD_ERR_FORMAT, "UTF-16"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[256];
        (void)snprintf(text, sizeof text, "%s", cases[i].text);
        for (char *c = text; (c = strchr(c, '\''));) *c = '"';
        check_context("%s", text);
        atlas a = {.nx = 9};
        CHECK_FAILS(READ(text, &a, .allow_missing = true), cases[i].code, cases[i].words);
        CHECK(a.nx == 9);
    }
}

/// json-c 0.16 itself reads U+1D800 to U+1DFFF, and their like in each plane, as U+FFFD.
TEST(escapes_in_every_plane) {
    for (unsigned c = 0x10000; c < 0x110000; c += 0x3FF) {
        char text[48], got[16] = "";
        (void)snprintf(text, sizeof text, "\"\\\\u\\u%04x\\u%04X\\u0021\"", 0xD800 + ((c - 0x10000) >> 10),
                       0xDC00 + (c & 0x3FF));
        check_context("%s", text);
        CHECK_OK(READ(text, got));
        CHECK_VALUES(unsigned char, got, '\\', 'u', (unsigned char)(0xF0 | c >> 18),
                     (unsigned char)(0x80 | (c >> 12 & 63)), (unsigned char)(0x80 | (c >> 6 & 63)),
                     (unsigned char)(0x80 | (c & 63)), '!', 0);
    }
}

#ifdef __FLT16_MANT_DIG__
__extension__ typedef _Float16 half;

TEST(every_half) {
    CHECK_EXACT(half, (half)0.1, "0.1");
    CHECK_FAILS(READ("65520", &(half){0}), LAD_ERR_RANGE, "_Float16");
    for (unsigned bits = 0; bits <= UINT16_MAX; bits += 1 + bits % 7) {
        half x, back = 0;
        memcpy(&x, &(uint16_t){(uint16_t)bits}, sizeof x);
        CHECK_OK(lad_encode(lad_object(&x, .format = LAD_JSON), &bytes) || lad_decode(&bytes, lad_object(&back)));
        CHECK(same_bytes(&x, &back, sizeof x));
    }
}
#endif

TEST(nesting_limit) {
    check_list(LAD_MAX_JSON_DEPTH, LAD_JSON);
    node *list = make_list(LAD_MAX_JSON_DEPTH + 1), first = {0};
    CHECK_FAILS(lad_encode(lad_object(&*list, .format = LAD_JSON), &bytes), LAD_ERR_LIMIT, "at most 256 deep");
    free(list);
    lad_resize(&bytes, 100000);
    memset(bytes.data, '[', bytes.len);
    CHECK_FAILS(lad_decode(&bytes, lad_object(&first)), LAD_ERR_LIMIT, "column 257: JSON nests at most 256 deep");
}

#else
TEST(json_is_absent) {
    int x = 1;
    CHECK_FAILS(lad_encode(lad_object(&x, .format = LAD_JSON), &bytes), LAD_ERR_UNSUPPORTED, "JSON needs json-c");
    CHECK_FAILS(READ("2", &x), LAD_ERR_UNSUPPORTED, "JSON needs json-c");
    CHECK(x == 1);
}
#endif
