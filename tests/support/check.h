/* Assertions and seeded random numbers for the tests. A failed check is printed, and the test goes on. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <lading/error.h>

#include <stdio.h>
#include <string.h>

extern _Atomic int check_failures;

/// Printed with each failure. The runner sets the first, and job_begin the second.
extern char check_case[128], check_rank[32];

/// Adds to the failures that follow in this case: the seed, the shape, the round.
__attribute__((format(printf, 1, 2))) void check_context(const char *format, ...);

void check_failed(const char *file, int line, const char *what, const char *detail);

static inline bool check_that(bool ok, const char *file, int line, const char *what, const char *detail) {
    if (!ok) check_failed(file, line, what, detail);
    return ok;
}

bool check_code(lad_err got, lad_err expected, const char *words, const char *file, int line, const char *what);

#define CHECK(...) check_that((__VA_ARGS__), __FILE__, __LINE__, __extension__ #__VA_ARGS__, "")
#define CHECK_OK(call) check_code((call), LAD_OK, "", __FILE__, __LINE__, __extension__ #call)

/// The call fails with this code, and its message holds these words.
#define CHECK_FAILS(call, code, words) check_code((call), code, words, __FILE__, __LINE__, __extension__ #call)

/// The array or the memory at `p` starts with these values: CHECK_VALUES(int, v.data, 1, 2, 3).
#define CHECK_VALUES(T, p, ...) \
    CHECK(memcmp((const char *)(p), (const char *)(const T[]){__VA_ARGS__}, sizeof((const T[]){__VA_ARGS__})) == 0)

/// The next number below `limit` from the seed, which it advances (splitmix64).
static inline size_t draw(uint64_t *seed, size_t limit) {
    uint64_t z = *seed += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return (size_t)((z ^ z >> 31) % limit);
}

#endif
