#include "check/open.h"

#include "view/overlap.h"

#include <pthread.h>

/// Comparing all pairs would make a large group quadratic.
enum { LATEST = 128 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(lad_open_entry *) newest;

void lad_open_list_add(lad_open_entry *entry) {
    pthread_mutex_lock(&lock);
    entry->older = newest;
    entry->newer = NULL;
    if (entry->older) entry->older->newer = entry;
    newest = entry;
    pthread_mutex_unlock(&lock);
}

void lad_open_list_remove(lad_open_entry *entry) {
    if (!entry->call) return;
    pthread_mutex_lock(&lock);
    if (entry->older) entry->older->newer = entry->newer;
    if (entry->newer)
        entry->newer->older = entry->older;
    else
        newest = entry->older;
    pthread_mutex_unlock(&lock);
    entry->call = NULL;
}

static lad_err find_filler(const lad_data *data) {
    int n = 0;
    for (const lad_open_entry *e = newest; e && n < LATEST; e = e->older, n++)
        LAD_REQUIRE(!e->filling || !((data->vec && data->vec == e->filling->vec) || lad_overlap(data, e->filling)),
                    LAD_ERR_OVERLAP, "%s overlaps %s, which the %s at %s has not finished filling", LAD_NAME(data),
                    LAD_NAME(e->filling), e->call, lad_site_place(e->site).text);
    return LAD_OK;
}

lad_err lad_check_not_being_filled(const lad_data *data) {
    if (!newest) return LAD_OK;
    pthread_mutex_lock(&lock);
    const lad_err err = find_filler(data);
    pthread_mutex_unlock(&lock);
    return err;
}

lad_err lad_check_nothing_open(void) {
    const lad_open_entry *oldest = newest; // no other thread may use MPI by now
    if (!oldest) return LAD_OK;
    size_t others = 0;
    for (; oldest->older; oldest = oldest->older) others++;
    return LAD_FAIL(LAD_ERR_STATE, "the %s at %s %s%s", oldest->call, lad_site_place(oldest->site).text,
                    oldest->neglect, others ? lad_phrase_of(" (and %zu more are open)", others).text : "");
}
