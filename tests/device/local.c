/* Device buffers without MPI, in the test space. */
#include "gpu/thread.h"
#include "twin.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void check_divisor(uint64_t d, uint64_t *seed) {
    const uint64_t last_multiple = UINT32_MAX / d * d;
    const size_t edges[][LAD_GPU_AT_ONCE] = {{0, d - 1, d, UINT32_MAX},
                                             {last_multiple, last_multiple - 1, INT32_MAX, draw(seed, UINT32_MAX)}};
    for (size_t row = 0; row < 2; row++) {
        size_t quotients[LAD_GPU_AT_ONCE], remainders[LAD_GPU_AT_ONCE];
        memcpy(quotients, edges[row], sizeof quotients);
        lad_gpu_split(quotients, remainders, d, lad_gpu_divisor_for(d), true);
        for (size_t i = 0; i < LAD_GPU_AT_ONCE; i++)
            CHECK(quotients[i] == edges[row][i] / d && remainders[i] == edges[row][i] % d);
    }
}

TEST(divisors) {
    uint64_t seed = 1;
    for (uint64_t d = 1; d < 5000; d++) check_divisor(d, &seed);
    for (int shift = 1; shift <= 32; shift++) {
        const uint64_t power = UINT64_C(1) << shift;
        check_divisor(power - 1, &seed);
        check_divisor(power / 2 + 1, &seed);
        check_divisor(power / 2, &seed);
        for (int i = 0; i < 200; i++) check_divisor(1 + draw(&seed, power - 1), &seed);
    }
}

TEST_ALONE(without_a_space) {
    int a[1] = {0}, b[1];
    CHECK_FAILS(lad_copy(lad_device(a), b), LAD_ERR_UNSUPPORTED, "there is no memory space: link lading::cuda");
    CHECK_FAILS(lad_add_space(&(lad_space){.size = sizeof(lad_space), .name = "half"}), LAD_ERR_ARG,
                "needs its size, a name and all its functions");
    CHECK_FAILS(lad_add_space(NULL), LAD_ERR_ARG, "needs its size");
}

/// All other cases rest on this.
TEST(the_host_cannot_touch_the_device) {
    volatile char *memory = gpu_allocate(0, 1);
    const pid_t child = fork();
    if (!child) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        (void)signal(SIGSEGV, SIG_DFL); // a sanitizer would report it
        _exit(*memory);
    }
    int status = 0;
    CHECK(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    gpu_free((void *)memory);
}

TEST(adding_a_space_again_uses_up_no_room) {
    for (int i = 0; i < LAD_MAX_SPACES; i++) gpu_start();
}

int main(int argc, char **argv) {
    if (!tests_select(argc, argv)) gpu_start();
    tests_run();
    return tests_status();
}
