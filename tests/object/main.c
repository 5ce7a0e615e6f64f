/* Objects without MPI. With the option "decimal-point=," they run in the environment's locale, which has a comma. */
#include "support/test.h"

#include <locale.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    tests_select(argc, argv);
    const char point = *test_option("decimal-point", ".");
    if (point != '.') {
        CHECK(setlocale(LC_NUMERIC, "") != NULL);
        unsetenv("LOCPATH"); // glibc leaks a copy of it in each newlocale, which json-c calls
    }
    tests_run();
    char half[8];
    (void)snprintf(half, sizeof half, "%.1f", 0.5);
    CHECK(half[1] == point);
    return tests_status();
}
