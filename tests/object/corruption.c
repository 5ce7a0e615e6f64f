/* Damaged input is refused with its position and changes nothing, or else gives a sound object. */
#include "shared.h"

/// Decodes from a block of just that size, so that the sanitizer sees any overrun.
static lad_err decode_damaged(size_t length) {
    char *exact = memcpy(malloc(length), bytes.data, length);
    atlas target, before;
    memset(&target, 0x5A, sizeof target);
    memcpy(&before, &target, sizeof target);
    const lad_err err = lad_decode(lad_span(exact, length), lad_object(&target));
    free(exact);
    if (err) {
        const char *message = lad_last_error()->message;
        check_that(strstr(message, ": at ") != NULL, __FILE__, __LINE__, "the message says where", message);
        CHECK(same_bytes(&target, &before, sizeof target) && err != LAD_ERR_NO_MEMORY);
        return err;
    }
    atlas copy = {0};
    lad_vec(char) again = {0};
    CHECK(!lad_encode(lad_object(&target), &again) && !lad_decode(&again, lad_object(&copy)) &&
          same_atlas(&target, &copy));
    lad_vec_free(&again);
    CHECK_OK(lad_drop(&copy));
    return lad_drop(&target);
}

static void damage(uint64_t seed, lad_object_format format) {
    atlas a;
    random_atlas(seed, &a);
    CHECK_OK(lad_encode(lad_object(&a, .format = format), &bytes));
    CHECK_OK(lad_drop(&a));
    for (size_t at = 0; at < bytes.len; at++) {
        const char sound = bytes.data[at];
        const char others[] = {(char)(sound ^ 1 << draw(&seed, 8)), (char)draw(&seed, 8), '\x7F', '\xFF'};
        if (at) CHECK(decode_damaged(at) == LAD_ERR_FORMAT);
        for (size_t k = 0; k < (format == LAD_JSON ? 1 : sizeof others); k++) {
            bytes.data[at] = others[k];
            decode_damaged(bytes.len);
        }
        bytes.data[at] = sound;
    }
}

TEST_FORMATS(damaged_atlases) {
    for (uint64_t seed = 0; seed < (format == LAD_JSON ? 3 : 12); seed++) {
        check_context("seed %d, format %d", (int)seed, (int)format);
        damage(seed, format);
    }
}
