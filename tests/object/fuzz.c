/* A libFuzzer target for one decoder. Whatever it accepts must survive another round trip. */
#include "atlas.h"

static void require(bool ok) {
    if (!ok) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size || (data[0] != 0x89) != FUZZ_JSON) return 0;
    static const atlas zero;
    static atlas first, second;
    memset(&first, 0, sizeof first);
    if (lad_decode(lad_span(data, size), lad_object(&first, .allow_missing = true, .allow_unknown = size % 2))) {
        require(same_bytes(&first, &zero, sizeof zero));
        return 0;
    }
    lad_vec(char) bytes = {0};
    const lad_err err = lad_encode(lad_object(&first, .format = FUZZ_JSON ? LAD_JSON : LAD_BINARY), &bytes);
    // References that were side by side can be written inside each other, and so too deep.
    require(err ? FUZZ_JSON && err == LAD_ERR_LIMIT
                : !lad_decode(&bytes, lad_object(&second)) && same_atlas(&first, &second));
    require(!lad_drop(&first) && !lad_drop(&second));
    lad_vec_free(&bytes);
    return 0;
}
