/* Usage: core-settings [message=TEXT]
 * With a message, the environment is malformed, and every call that moves data must say so. */
#include "expect.h"

static const char *message;
static lad_err code;

/// For a call that returns no code. Another error first, so that the call cannot pass on an earlier one's.
#define CHECK_SAYS(has_failed) \
    CHECK_FAILS((lad_type_opaque(-1, NULL), has_failed) ? lad_last_error()->code : LAD_OK, code, message)

BEFORE_EACH(read_the_message) {
    message = test_option("message", "");
    code = *message ? LAD_ERR_SETTING : LAD_OK;
}

TEST(packing) {
    char out[2] = {'.', '.'};
    CHECK_FAILS(lad_pack("ab", out), code, message);
    CHECK_FAILS(lad_unpack("ab", out), code, message);
    CHECK_FAILS(lad_copy("ab", out), code, message);
    CHECK_FAILS(lad_pack_range("ab", 0, 2, out), code, message);
    CHECK_FAILS(lad_unpack_range(out, 0, 2, "ab"), code, message);
    CHECK(same_bytes(out, code ? ".." : "ab", sizeof out));
    CHECK_SAYS(lad_packed_size(out) == 0);
    CHECK_SAYS(lad_kernel_name(out) == NULL);
}

TEST(objects) {
    lad_vec(char) bytes = {0};
    cell sent = {1, 2, 3}, got = {0};
    CHECK_FAILS(lad_encode(lad_object(&sent), &bytes), code, message);
    CHECK_FAILS(lad_decode(&bytes, lad_object(&got)), code, message);
    CHECK_FAILS(lad_drop(&got), code, message);
    CHECK(got.y == (code ? 0 : 3));
    lad_vec_free(&bytes);
}
