/* The cases of ../device in lading::cuda or lading::hip: on a GPU, or with MOCK on the simulator. */
#include "device/twin.h"

#include "vendor.h"

enum { SKIPPED = 77 };

TEST(the_current_device_is_kept) {
    uint64_t seed = 0;
    const twin t = twin_make(gpu_queue(gpu_devices - 1, 1), 64, &seed);
    unsigned char reversed[64];
    int current = -1;
    CHECK_OK(lad_copy(lad_slice(marked(&t, SUBJECT, lad_span(t.at[SUBJECT], 64)), lad_step(63, -1, -1)), reversed));
    CHECK(reversed[0] == t.at[MODEL][63] && reversed[63] == t.at[MODEL][0]);
    CHECK(GPU(GetDevice)(&current) == GPU(Success) && current == 0);
    twin_free(&t);
}

TEST(pinned_memory_is_no_device) {
    void *pinned = NULL;
    char here[8] = {0};
    CHECK(GPU_PIN(&pinned, sizeof here, 0) == GPU(Success));
    CHECK_FAILS(lad_pack(here, lad_device(lad_bytes(pinned, sizeof here))), LAD_ERR_BUFFER,
                "is not " VENDOR " device memory");
    CHECK(GPU_UNPIN(pinned) == GPU(Success));
}

/// One byte, repeated, needs more staging than any GPU has. The program's own next check must not find that error.
TEST(out_of_memory) {
    const size_t shape = (size_t)1 << 46;
    const ptrdiff_t stride = 0;
    char *there = gpu_allocate(0, 1), never_written[1];
    CHECK_FAILS(lad_pack_range(lad_device(lad_strided(there, 1, &shape, &stride)), 0, shape, never_written),
                LAD_ERR_NO_MEMORY, VENDOR " says: ");
    CHECK(GPU(GetLastError)() == GPU(Success));
    gpu_free(there);
}

int main(int argc, char **argv) {
    tests_select(argc, argv);
    gpu_start();
    if (!gpu_devices) return SKIPPED;
    tests_run();
#ifdef MOCK
    CHECK(GPU(GetLastError)() == GPU(Success));
#endif
    lad_free_staging();
    return tests_status();
}
