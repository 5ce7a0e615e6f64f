#include "base/settings.h"

#include "base/arith.h"
#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

lad_setting_values lad_settings = {.count_limit = INT_MAX,
                                   .staging_limit = (size_t)64 << 20,
                                   .shared_ranks = INT_MAX,
                                   .shared_limit = (size_t)128 << 20,
                                   .profile_path = "",
                                   .trace_path = ""};

static char problem[256];
atomic_bool lad_settings_loaded, lad_settings_automatic;

/// The variable's value; NULL if it is unset or empty.
static const char *lookup(const char *name) {
    const char *value = getenv(name); // NOLINT(concurrency-mt-unsafe): read once
    return value && *value ? value : NULL;
}

/// The position of the value among `words`, which end with NULL. The first is the default.
static int read_word(const char *name, const char *const *words) {
    const char *value = lookup(name);
    if (!value) return 0;
    for (int i = 0; words[i]; i++)
        if (strcmp(value, words[i]) == 0) return i;
    lad_text text = lad_text_in(problem, sizeof problem);
    lad_print(&text, "%s is '%.64s', but must be one of:", name, value);
    for (int i = 0; words[i]; i++) lad_print(&text, " %s", words[i]);
    return 0;
}

static void read_size(const char *name, size_t least, size_t most, size_t *setting) {
    const char *value = lookup(name);
    if (!value) return;
    char *end;
    errno = 0;
    const unsigned long long number = strtoull(value, &end, 10);
    if (*value >= '0' && *value <= '9' && !*end && !errno && number >= least && number <= most) {
        *setting = (size_t)number;
        return;
    }
    lad_text text = lad_text_in(problem, sizeof problem);
    lad_print(&text, "%s is '%.64s', but must be a whole number from %zu to %zu", name, value, least, most);
}

/// Not strtod, whose decimal point is the locale's.
static void read_seconds(const char *name, double *setting) {
    const char *value = lookup(name), *s = value;
    if (!value) return;
    for (; *s >= '0' && *s <= '9'; s++) *setting = 10 * *setting + (*s - '0');
    double unit = 1;
    for (s += *s == '.'; *s >= '0' && *s <= '9'; s++) *setting += (unit /= 10) * (*s - '0');
    if (!*s && *setting > 0) return;
    lad_text text = lad_text_in(problem, sizeof problem);
    lad_print(&text, "%s is '%.64s', but must be a number of seconds above 0", name, value);
}

/// `others` names what else the variable may be.
static const char *read_json_path(const char *name, const char *others, char copy[static PATH_MAX]) {
    const char *value = lookup(name), *dot = value ? strrchr(value, '.') : NULL;
    if (!value) return "";
    if (dot && strcmp(dot, ".json") == 0 && strlen(value) < PATH_MAX) return memcpy(copy, value, strlen(value) + 1);
    lad_text text = lad_text_in(problem, sizeof problem);
    lad_print(&text, "%s is '%.64s', but must be %sa path that ends in .json", name, value, others);
    return "";
}

static void read_profiling(void) {
    static char paths[2][PATH_MAX];
    const char *profile = lookup("LADING_PROFILE");
    lad_settings.profile = profile && strcmp(profile, "0") != 0;
    if (lad_settings.profile && strcmp(profile, "1") != 0)
        lad_settings.profile_path = read_json_path("LADING_PROFILE", "0, 1 or ", paths[0]);
    lad_settings.trace_path = read_json_path("LADING_TRACE", "", paths[1]);
    if (*paths[0] && strcmp(paths[0], paths[1]) == 0)
        lad_copy_text(problem, sizeof problem, "LADING_PROFILE and LADING_TRACE name the same file");
    lad_settings.profiling = !*problem && (lad_settings.profile || *lad_settings.trace_path);
}

static void read_all(void) {
    static const char *const kernels[] = {"auto", "reference", "fixed", "shuffle", "transpose", "permute", NULL};
    static const char *const isas[] = {"auto", "generic", "neon", "avx2", "avx512", "avx512vbmi", NULL};
    static const char *const transfers[] = {"auto", "pack", "datatype", NULL};
    lad_settings.kernel = (lad_kernel_kind)read_word("LADING_KERNEL", kernels);
    lad_settings.isa = (lad_isa_choice)read_word("LADING_ISA", isas);
    lad_settings.transfer = (lad_transfer_choice)read_word("LADING_TRANSFER", transfers);
    lad_settings.gpu_aware =
        (lad_gpu_choice)read_word("LADING_GPU_AWARE", (const char *const[]){"auto", "0", "1", NULL});
    read_size("LADING_COUNT_LIMIT", 16, INT_MAX, &lad_settings.count_limit);
    read_size("LADING_STAGING_LIMIT", 0, LAD_MAX_SIZE, &lad_settings.staging_limit);
    read_size("LADING_SHARED_RANKS", 0, INT_MAX, &lad_settings.shared_ranks);
    read_size("LADING_SHARED_LIMIT", 0, LAD_MAX_SIZE, &lad_settings.shared_limit);
    lad_settings.check = read_word("LADING_CHECK", (const char *const[]){"0", "1", NULL});
    read_seconds("LADING_TIMEOUT", &lad_settings.timeout);
    read_profiling();
    atomic_store(&lad_settings_automatic,
                 !*problem && !lad_settings.kernel && lad_settings.transfer != LAD_TRANSFER_DATATYPE);
    atomic_store(&lad_settings_loaded, !*problem);
}

lad_err lad_settings_read(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_all);
    LAD_REQUIRE(!*problem, LAD_ERR_SETTING, "%s", problem);
    return LAD_OK;
}
