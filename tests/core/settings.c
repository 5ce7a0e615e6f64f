/* Usage: core-settings [MESSAGE]. With a message, the environment is malformed and every call must say so. */
#include "expect.h"

int main(int argc, char **argv) {
    const char *message = argc > 1 ? argv[1] : "";
    const lad_err code = *message ? LAD_ERR_SETTING : LAD_OK;
    char out[2] = {'.', '.'};
    CHECK_FAILS(lad_pack("ab", out), code, message);
    CHECK_FAILS(lad_unpack("ab", out), code, message);
    CHECK_FAILS(lad_copy("ab", out), code, message);
    CHECK(same_bytes(out, code ? ".." : "ab", sizeof out));
    return check_failures != 0;
}
