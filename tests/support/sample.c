/* A program for the tests of the runner, which read what it prints. */
#include "support/test.h"

BEFORE_EACH(opening) { (void)fputs("(", stderr); }
AFTER_EACH(closing) { (void)fputs(")", stderr); }

TEST(second_by_name) { (void)fputs("b", stderr); }

TEST(first_by_name) {
    (void)fputs("a", stderr);
    check_context("seed %d", 7);
    CHECK(test_number("sum", 4) == 2 + 2);
}

TEST_ALONE(by_itself) { (void)fputs("c", stderr); }
