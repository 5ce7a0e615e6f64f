#include "support/test.h"

#include <stdlib.h>

enum { MOST_ARGUMENTS = 64 };

static test_entry *entries; ///< by file and line, since the order of constructors is the linker's choice
static const test_entry *running;
static bool any_ran;

static const char *selectors[MOST_ARGUMENTS], *options[MOST_ARGUMENTS];
static bool option_was_read[MOST_ARGUMENTS];
static size_t nselectors, noptions;

static _Noreturn void refuse(const char *argument, const char *reason) {
    (void)fprintf(stderr, "'%s' %s\n", argument, reason);
    exit(2);
}

static bool precedes(const test_entry *a, const test_entry *b) {
    const int order = strcmp(a->file, b->file);
    return order ? order < 0 : a->line <= b->line;
}

void test_register(test_entry *entry) {
    const char *slash = strrchr(entry->path, '/'), *file = slash ? slash + 1 : entry->path;
    (void)snprintf(entry->file, sizeof entry->file, "%.*s", (int)strcspn(file, "."), file);
    test_entry **place = &entries;
    while (*place && precedes(*place, entry)) place = &(*place)->next;
    entry->next = *place;
    *place = entry;
}

/// What follows `start` and `separator` in `text`, or NULL if it begins otherwise.
static const char *after(const char *text, const char *start, char separator) {
    const size_t n = strlen(start);
    return strncmp(text, start, n) == 0 && text[n] == separator ? text + n + 1 : NULL;
}

/// The empty selector stands for all files.
static bool selects(const char *selector, const test_entry *e) {
    if (e->kind != TEST_CASE && e->kind != TEST_LONE_CASE) return false;
    if (e->kind == TEST_CASE && (!*selector || strcmp(selector, e->file) == 0)) return true;
    const char *name = after(selector, e->file, '.');
    return strcmp(name ? name : selector, e->name) == 0;
}

bool tests_select(int argc, char **argv) {
    if (argc > MOST_ARGUMENTS) refuse(argv[0], "has too many arguments");
    for (int i = 1; i < argc; i++) *(strchr(argv[i], '=') ? &options[noptions++] : &selectors[nselectors++]) = argv[i];
    if (!nselectors) selectors[nselectors++] = "";

    size_t total = 0;
    const char *alone = NULL;
    for (size_t i = 0; i < nselectors; i++) {
        const size_t before = total;
        for (const test_entry *e = entries; e; e = e->next) {
            if (!selects(selectors[i], e)) continue;
            total++;
            if (e->kind == TEST_LONE_CASE) alone = e->name;
        }
        if (total == before) refuse(selectors[i], "selects no case");
    }
    if (alone && total > 1) refuse(alone, "must run alone");
    return alone != NULL;
}

static void run_hooks(unsigned kind) {
    for (const test_entry *e = entries; e; e = e->next)
        if (e->kind == kind && strcmp(e->path, running->path) == 0) e->run();
}

static void name_case(const char *file, const char *name) {
    (void)snprintf(check_case, sizeof check_case, "%s%s%s", file, *file ? "." : "", name);
    check_context("%s", "");
}

void tests_run(void) {
    for (size_t i = 0; i < nselectors; i++) {
        for (running = entries; running; running = running->next) {
            if (!selects(selectors[i], running)) continue;
            name_case(running->file, running->name);
            run_hooks(TEST_BEFORE);
            running->run();
            run_hooks(TEST_AFTER);
            any_ran = true;
        }
    }
    name_case("", "main");
}

int tests_status(void) {
    CHECK(any_ran || !entries);
    for (size_t i = 0; i < noptions; i++)
        check_that(option_was_read[i], __FILE__, __LINE__, options[i], "no case asked for this option");
    return check_failures != 0;
}

const char *test_file(void) { return running->file; }

const char *test_option(const char *name, const char *usual) {
    for (size_t i = 0; i < noptions; i++) {
        const char *value = after(options[i], name, '=');
        option_was_read[i] |= value != NULL;
        if (value) return value;
    }
    return usual;
}

bool test_is_checked(void) {
    const char *value = getenv("LADING_CHECK"); // NOLINT(concurrency-mt-unsafe): no test sets it
    return value && strcmp(value, "1") == 0;
}

size_t test_number(const char *name, size_t usual) {
    const char *value = test_option(name, NULL);
    if (!value) return usual;
    if (!*value || value[strspn(value, "0123456789")]) refuse(value, "is not a whole number");
    return strtoul(value, NULL, 10);
}
