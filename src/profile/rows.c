/* Both tables are read without a lock: an entry is complete before it is linked in, and is never removed. */
#include "profile/rows.h"

#include "base/site.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKET_BITS = 10 };

/// Several sites can share a row, as those of an inline function do.
typedef struct alias {
    struct alias *next;
    const char *site, *call;
    lad_row *row;
} alias;

static _Atomic(lad_row *) by_name[1 << BUCKET_BITS], newest;
static _Atomic(alias *) by_address[1 << BUCKET_BITS];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static size_t bucket_of(uint64_t key) { return (size_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - BUCKET_BITS)); }

static lad_row *search(lad_row *row, const char *place, const char *call) {
    while (row && (strcmp(row->name.place, place) != 0 || strcmp(row->name.call, call) != 0)) row = row->next_in_bucket;
    return row;
}

lad_row *lad_row_named(const char *place, const char *call) {
    _Atomic(lad_row *) *bucket = &by_name[bucket_of(lad_line_key(place, 0))];
    lad_row *row = search(*bucket, place, call);
    if (row) return row;
    pthread_mutex_lock(&lock);
    row = search(*bucket, place, call);
    lad_row *fresh = row ? NULL : calloc(1, sizeof *fresh);
    if (fresh) {
        lad_copy_text(fresh->name.place, sizeof fresh->name.place, place);
        lad_copy_text(fresh->name.call, sizeof fresh->name.call, call);
        fresh->next_in_bucket = *bucket;
        fresh->older = newest;
        newest = *bucket = row = fresh;
    }
    pthread_mutex_unlock(&lock);
    return row;
}

lad_row *lad_row_at(const char *site, const char *call) {
    _Atomic(alias *) *bucket = &by_address[bucket_of((uintptr_t)site ^ (uintptr_t)call)];
    for (const alias *known = *bucket; known; known = known->next)
        if (known->site == site && known->call == call) return known->row;
    lad_row *row = lad_row_named(site ? lad_site_place(site).text : "", call);
    alias *fresh = row ? malloc(sizeof *fresh) : NULL;
    if (!fresh) return row;
    pthread_mutex_lock(&lock);
    *fresh = (alias){*bucket, site, call, row};
    *bucket = fresh;
    pthread_mutex_unlock(&lock);
    return row;
}

static uint64_t add(_Atomic uint64_t *sum, uint64_t more) {
    return more ? atomic_fetch_add_explicit(sum, more, memory_order_relaxed) : 0;
}

void lad_add_to_row(lad_row *row, const lad_usage *usage, uint64_t end) {
    unsigned facts = usage->facts;
    const bool is_first = !add(&row->calls, 1);
    add(&row->time, end - usage->start);
    add(&row->bytes, usage->bytes);
    add(&row->packing, usage->packing);
    if (row->last_bytes != usage->bytes) {
        row->last_bytes = usage->bytes;
        if (!is_first) facts |= LAD_SIZES_VARY;
    }
    if (facts & ~row->facts) row->facts |= facts;
}

const lad_row *lad_newest_row(void) { return newest; }
