/* Usage: abuse-fuzz [inputs=N] [first=N]
 * Runs the fuzz target without libFuzzer, on random inputs. An input's number is its seed. */
#include "fuzz.h"

#include "support/test.h"

TEST(random_inputs) {
    const size_t count = test_number("inputs", 30000), first = test_number("first", 0);
    for (uint64_t number = first; number < first + count; number++) {
        uint8_t data[200];
        uint64_t seed = number;
        for (size_t i = 0; i < sizeof data; i++) data[i] = (uint8_t)draw(&seed, 256);
        LLVMFuzzerTestOneInput(data, sizeof data);
    }
    printf("%zu views compared, %zu refused\n", views_compared, views_refused);
    CHECK(views_compared > count / 5 && views_refused > count / 50);
}

/// MPI is linked, but never started.
int main(int argc, char **argv) {
    tests_select(argc, argv);
    tests_run();
    return tests_status();
}
