/* Objects without MPI. Usage: test-object GOLDEN-FOLDER [--comma] */
#include "graphs.h"

#include "binary.h"
#include "corruption.h"
#include "golden.h"
#include "json.h"

#include <locale.h>

static bool prints_a_comma(void) {
    char text[8];
    (void)snprintf(text, sizeof text, "%.1f", 0.5);
    return same_text(text, "0,5");
}

int main(int argc, char **argv) {
    if (!CHECK(argc > 1)) return 1;
    const bool comma = argc > 2;
    if (comma) {
        CHECK(setlocale(LC_NUMERIC, "") != NULL);
        unsetenv("LOCPATH"); // glibc leaks a copy of it in each newlocale, which json-c calls
    } else {
        test_graphs();
        test_binary();
        test_corruption();
    }
    test_golden(argv[1]);
    (HAVE_JSON ? test_json : test_json_is_absent)();
    CHECK(prints_a_comma() == comma);
    lad_vec_free(&bytes);
    return check_failures != 0;
}
