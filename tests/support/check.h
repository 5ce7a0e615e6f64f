/* Assertions and seeded random numbers for the tests. A failed check is printed, and the test goes on. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <lading/error.h>

#include <stdio.h>
#include <string.h>

static int check_failures;
static char check_context[256]; ///< printed with each failure: the seed, the case, the rank

__attribute__((unused)) static bool check_that(bool ok, const char *file, int line, const char *what,
                                               const char *detail) {
    if (!ok && ++check_failures <= 20)
        (void)fprintf(stderr, "%s:%d: FAILED %s\n    %s %s\n", file, line, what, check_context, detail);
    return ok;
}

__attribute__((unused)) static bool check_code(lad_err got, lad_err expected, const char *words, const char *file,
                                               int line, const char *what) {
    const char *message = got ? lad_last_error()->message : "it succeeded";
    return check_that(got == expected && strstr(message, words), file, line, what, message);
}

#define CHECK(...) check_that((__VA_ARGS__), __FILE__, __LINE__, __extension__ #__VA_ARGS__, "")
#define CHECK_OK(call) check_code((call), LAD_OK, "", __FILE__, __LINE__, __extension__ #call)

/// The call fails with this code, and its message holds these words.
#define CHECK_FAILS(call, code, words) check_code((call), code, words, __FILE__, __LINE__, __extension__ #call)

/// The array or the memory at `p` starts with these values: CHECK_VALUES(int, v.data, 1, 2, 3).
#define CHECK_VALUES(T, p, ...) CHECK(memcmp(p, (const T[]){__VA_ARGS__}, sizeof((const T[]){__VA_ARGS__})) == 0)

/// The next number below `limit` from the seed, which it advances (splitmix64).
__attribute__((unused)) static size_t draw(uint64_t *seed, size_t limit) {
    uint64_t z = *seed += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return (size_t)((z ^ z >> 31) % limit);
}

#endif
