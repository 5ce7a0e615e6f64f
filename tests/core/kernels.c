/* Usage: core-kernels [isa=ISA] [kernel=KERNEL] [views=N], with the same values in LADING_ISA and LADING_KERNEL.
 * A build with AVX-512 through SIMDe is told its level by emulated=ISA.
 * Packs and unpacks random views between guard pages, and compares every byte with the naive account. */
#include "expect.h"
#include "views.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MARGIN = 64 };

/// Memory with a page at each end that faults on any access.
typedef struct {
    unsigned char *begin, *end;
} fenced;

static fenced fence(size_t least) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), size = (least + MARGIN + page - 1) / page * page;
    unsigned char *all = mmap(NULL, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED || mprotect(all + page, size, PROT_READ | PROT_WRITE)) {
        perror("guard pages");
        abort();
    }
    return (fenced){all + page, all + page + size};
}

/// Data hard against one guard page, with a margin on its other side, and what all those bytes should be.
typedef struct {
    unsigned char *data, *window;
    size_t size;
    unsigned char expected[MOST_SPAN + MARGIN];
} region;

/// Fills the region with noise, which serves as data and as canaries.
static void place(region *r, fenced memory, size_t size, bool at_end, uint64_t *seed) {
    r->size = size + MARGIN;
    r->window = at_end ? memory.end - r->size : memory.begin;
    r->data = at_end ? r->window + MARGIN : r->window;
    draw_bytes(seed, r->window, r->size);
    memcpy(r->expected, r->window, r->size);
}

static unsigned char *expected_at(region *r, ptrdiff_t at) { return &r->expected[r->data - r->window + at]; }

static bool is_as_expected(const region *r) { return same_bytes(r->window, r->expected, r->size); }

static fenced user_memory, packed_memory;

static void check_range(const view *v, size_t offset, size_t size, bool unpack, bool at_end, uint64_t *seed) {
    static region user, packed;
    place(&user, user_memory, v->span, at_end, seed);
    place(&packed, packed_memory, size, at_end != (draw(seed, 4) == 0), seed);
    for (size_t i = 0; i < size; i++) {
        if (unpack)
            *expected_at(&user, v->at[offset + i]) = packed.data[i];
        else
            *expected_at(&packed, (ptrdiff_t)i) = user.data[v->at[offset + i]];
    }
    const lad_buf b = view_at(v, user.data), bytes = lad_bytes(packed.data, size);
    if (size == v->size)
        CHECK_OK(unpack ? lad_unpack(bytes, b) : lad_pack(b, bytes));
    else
        CHECK_OK(unpack ? lad_unpack_range(b, offset, size, packed.data)
                        : lad_pack_range(b, offset, size, packed.data));
    check_that(is_as_expected(&user) && is_as_expected(&packed), __FILE__, __LINE__, unpack ? "unpack" : "pack",
               size == v->size ? "whole" : "in part");
}

/// The whole view at each end of the memory, and then in three pieces that are cut anywhere.
static void check_view(const view *v, bool unpack, uint64_t *seed) {
    check_range(v, 0, v->size, unpack, false, seed);
    check_range(v, 0, v->size, unpack, true, seed);
    const size_t first = draw(seed, v->size + 1), second = first + draw(seed, v->size - first + 1);
    const size_t cuts[] = {0, first, second, v->size};
    for (size_t i = 0; i < 3; i++) check_range(v, cuts[i], cuts[i + 1] - cuts[i], unpack, draw(seed, 2), seed);
}

/// `most` is auto or avx2.
static const char *best_isa(const char *most) {
    const char *emulated = test_option("emulated", most);
#if defined(__x86_64__)
    if (!__builtin_cpu_supports("avx2")) return "generic";
    if (strcmp(emulated, "auto") != 0) return emulated;
    return !__builtin_cpu_supports("avx512bw")    ? "avx2"
           : __builtin_cpu_supports("avx512vbmi") ? "avx512vbmi"
                                                  : "avx512";
#elif defined(__AARCH64EL__)
    (void)emulated;
    return "neon";
#else
    (void)emulated;
    return "generic";
#endif
}

/// A kernel, whether the settings allow it, and how many views it took.
typedef struct {
    char name[32];
    bool allowed;
    size_t views;
    bool may_idle; ///< because a better one can take its views
} tally;

/// A forced kernel leaves the views that it cannot take to the fixed one. Only vector units can shuffle,
/// and only AVX-512 can permute.
static tally expect_kernel(const char *kernel, const char *isa, const char *setting) {
    const bool automatic = strcmp(setting, "auto") == 0, forced = strcmp(setting, kernel) == 0;
    tally t = {.allowed = automatic || forced};
    const bool permutes = strcmp(kernel, "permute") == 0, wide = strncmp(isa, "avx512", strlen("avx512")) == 0;
    (void)snprintf(t.name, sizeof t.name, "%s %s", wide && !permutes ? "avx2" : isa, kernel);
    if (permutes && !wide) t.allowed = false;
    t.may_idle = automatic && wide && strcmp(kernel, "shuffle") == 0;
    if (strcmp(kernel, "fixed") == 0) t.allowed = strcmp(setting, "reference") != 0;
    if (strcmp(t.name, "generic shuffle") == 0) t.allowed = false;
    return t;
}

TEST(random_views) {
    const char *isa = test_option("isa", "auto"), *setting = test_option("kernel", "auto");
    if (strcmp(isa, "generic") != 0) isa = best_isa(isa);
    const size_t views = test_number("views", 1500);
    tally kernels[] = {{"reference", strcmp(setting, "reference") == 0, 0, false},
                       expect_kernel("fixed", isa, setting),
                       expect_kernel("shuffle", isa, setting),
                       expect_kernel("permute", isa, setting),
                       expect_kernel("transpose", isa, setting)};
    user_memory = fence(MOST_SPAN);
    packed_memory = fence(MOST_PACKED);

    for (size_t number = 0; number < views; number++) {
        static view v;
        uint64_t seed = number;
        draw_view(&seed, &v, true);
        const char *name = lad_kernel_name(view_at(&v, user_memory.begin));
        check_context("seed %zu, %s", number, name ? name : "a bad view");
        for (size_t k = 0; name && k < LENGTH(kernels); k++) kernels[k].views += strcmp(name, kernels[k].name) == 0;
        check_view(&v, false, &seed);
        if (!v.repeats) check_view(&v, true, &seed);
    }
    for (const tally *t = kernels; t < kernels + LENGTH(kernels); t++) {
        printf("%s took %zu of %zu views\n", t->name, t->views, views);
        check_context("%s", t->name);
        CHECK(t->allowed ? t->may_idle || t->views > views / 50 : t->views == 0);
    }
}
