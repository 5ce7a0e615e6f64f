/* The binary format, byte by byte, as docs/binary-format.md specifies it. */
#include "shared.h"

/// Puts a header for the type with this text, and then the body, in `bytes`.
static void compose(const char *type, const char *body, size_t length) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (; *type; type++) hash = (hash ^ (unsigned char)*type) * UINT64_C(0x100000001B3);
    CHECK_OK(lad_copy("\x89LAD\x01", &bytes));
    for (int i = 0; i < 8; i++) lad_push(&bytes, (char)(hash >> 8 * i));
    for (size_t i = 0; i < length; i++) lad_push(&bytes, body[i]);
}
#define COMPOSE(type, body) compose(type, body, sizeof body - 1)

static bool encodes_as_composed(lad_buf object) {
    lad_vec(char) written = {0};
    const bool same = CHECK_OK(lad_encode(object, &written)) && written.len == bytes.len &&
                      same_bytes(written.data, bytes.data, bytes.len);
    lad_vec_free(&written);
    return same;
}

#define NODE_TYPE "{value:i4,next:&#1}"

TEST(specified_bytes) {
    node ring = {7, &(node){8, &ring}};
    COMPOSE(NODE_TYPE, "\1\7\0\0\0\1\x08\0\0\0\2");
    CHECK(encodes_as_composed(lad_object(&ring)));

    const point points[2] = {{1, -2}, {-2, 3}};
    COMPOSE("[2]{x:f8,tag:i2}", "\0\0\0\0\0\0\xF0\x3F\xFE\xFF\0\0\0\0\0\0\0\xC0\3\0");
    CHECK(encodes_as_composed(lad_object(points)));

    lad_vec(char *) words = {(char *[]){"ab", NULL, ""}, 3, 3};
    COMPOSE("vtc1", "\3\3ab\0\1");
    CHECK(encodes_as_composed(lad_object(&words)));

    lad_vec(row) rows = {(row[]){{(int32_t[]){5}, 1, 1}, {0}}, 2, 2};
    COMPOSE("vvi4", "\2\1\5\0\0\0\0");
    CHECK(encodes_as_composed(lad_object(&rows)));

    const seal opaque = {{'a', 'b', 'c'}};
    COMPOSE("[3]b1", "abc");
    CHECK(encodes_as_composed(lad_object(&opaque)));
}

TEST(bad_headers) {
    node target = {0};
    point other;
    COMPOSE(NODE_TYPE, "\0\7\0\0\0\0");
    CHECK_FAILS(lad_decode(&bytes, lad_object(&other)), LAD_ERR_TYPE, "at byte 5 of 19: the data was written from");
    bytes.data[4] = 2;
    CHECK_FAILS(lad_decode(&bytes, lad_object(&target)), LAD_ERR_FORMAT, "at byte 4 of 19: the format's version is 2");
    bytes.data[1] = 'P';
    CHECK_FAILS(lad_decode(&bytes, lad_object(&target)), LAD_ERR_FORMAT, "not an encoded object");
    CHECK_FAILS(lad_decode("", lad_object(&target)), LAD_ERR_FORMAT, "empty");
    CHECK(target.value == 0);
}

#define CHECK_REFUSED(type, body, target, words) \
    (COMPOSE(type, body), CHECK_FAILS(lad_decode(&bytes, lad_object(&(target))), LAD_ERR_FORMAT, words))

TEST(lies) {
    lad_vec(char *) words = {0};
    CHECK_REFUSED("vtc1", "\3\0\0", words, "at byte 14 of 16: the data is cut off, or a length is wrong");
    CHECK_REFUSED("vtc1", "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\1", words, "a length is wrong");
    CHECK_REFUSED("vtc1", "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\2", words, "malformed");
    CHECK_REFUSED("vtc1", "\x80\0", words, "malformed");
    CHECK_REFUSED("vtc1", "\1\3a\0", words, "holds a NUL");
    CHECK(!words.data);

    clash c = {0};
    CHECK_REFUSED("{draw:i4,y1:i4,point:i4,noise:nf4}", "\1\0\0\0\1\0\0\0\0\0\0\0\2\0\0\0\0", c,
                  "clash.noise has 1 elements, but its length is given as 2");

    node n = {0};
    CHECK_REFUSED(NODE_TYPE, "\0\7\0\0\0\4", n, "nothing has the id 2");
    CHECK_REFUSED(NODE_TYPE, "\1\7\0\0\0\3\7\0\0\0\0", n, "id 1 is given twice");
}
