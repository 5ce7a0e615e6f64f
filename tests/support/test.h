/* The cases of a test program, and their runner.
 *
 * Usage of every such program: PROGRAM [FILE | CASE | FILE.CASE | OPTION=VALUE]...
 * FILE is the name of a source file without its ".c". The selectors run in the order given, and a file's cases in the
 * order written. Without a selector all files run, by name. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include "support/check.h"

/// Defines a case, whose body follows: TEST(empty_message) { CHECK(...); }
#define TEST(name) TEST_ENTRY_(TEST_CASE, name)

/// A case that needs a process or a job of its own, because it starts MPI itself or must end it. It runs only when it
/// is the one selector, so it needs a line in CMakeLists.txt.
#define TEST_ALONE(name) TEST_ENTRY_(TEST_LONE_CASE, name)

/// A body that runs before, or after, each case of the .c file that it is compiled in.
#define BEFORE_EACH(name) TEST_ENTRY_(TEST_BEFORE, name)
#define AFTER_EACH(name) TEST_ENTRY_(TEST_AFTER, name)

/// The value of OPTION=VALUE on the command line, or `usual`.
const char *test_option(const char *name, const char *usual);
size_t test_number(const char *name, size_t usual);

/// Whether LADING_CHECK is on.
bool test_is_checked(void);

/* A program gets a main that makes these calls. One with more to set up writes its own. */

/// Exits if a selector matches nothing. Returns whether the choice is a TEST_ALONE, for which nothing is to be started.
bool tests_select(int argc, char **argv);

/// May be called again, to run the cases under other conditions.
void tests_run(void);

/// The exit status. It is also a failure if none of the program's cases ran, or if nothing asked for an option.
int tests_status(void);

/// The FILE of the running case.
const char *test_file(void);

/* What the macros are made of. */

typedef struct test_entry {
    enum { TEST_CASE, TEST_LONE_CASE, TEST_BEFORE, TEST_AFTER } kind;
    const char *name, *path;
    int line;
    void (*run)(void);
    char file[64];
    struct test_entry *next;
} test_entry;

void test_register(test_entry *entry);

/// Declares case_NAME, has it registered before main starts, and begins its definition.
#define TEST_ENTRY_(kind, name)                                                                   \
    static void case_##name(void);                                                                \
    __attribute__((constructor)) static void register_##name(void) {                              \
        static test_entry entry_ = {kind, #name, __BASE_FILE__, __LINE__, case_##name, "", NULL}; \
        test_register(&entry_);                                                                   \
    }                                                                                             \
    static void case_##name(void)

#endif
