/* From the most significant digit down. A digit divides the range that its bucket's keys really have, so dense and
 * sparse keys take equally few passes, and all but the first are within the cache. */
#include "base/radix.h"

enum { FEW = 32, USUAL_BITS = 11, MOST_BITS = 13, CACHED = 256 << 10, LINE = 64, AHEAD = 2048 };

/// Records that agree in all words before `word`.
typedef struct {
    char *records, *spare;
    size_t n;
    bool into_spare;
    const lad_key_word *word;
} bucket;

static bool has_later_rest(const lad_sorter *s, const lad_key_word *w, const char *a, const char *b) {
    while (++w < s->end)
        if (lad_word_of(w, a) != lad_word_of(w, b)) return lad_word_of(w, a) > lad_word_of(w, b);
    return false;
}

/// Sorts records `first` to `end` - 1 of a bucket by insertion. The word is a copy, which no store can change.
LAD_ALWAYS_INLINE void insert_all(const lad_sorter *s, const bucket *b, size_t first, size_t end, lad_key_word word,
                                  size_t size) {
    const bool is_last_word = b->word + 1 == s->end;
    char *const start = (b->into_spare ? b->spare : b->records) + first * size;
    const char *from = b->records + first * size;
    if (!b->into_spare) from = memcpy(b->spare + first * size, from, (end - first) * size);
    for (char *to = start, *stop = start + (end - first) * size; to < stop; to += size, from += size) {
        const uint64_t key = lad_word_of(&word, from);
        char *at = to;
        for (; at > start; at -= size) {
            const uint64_t before = lad_word_of(&word, at - size);
            if (before <= key && (is_last_word || before < key || !has_later_rest(s, b->word, at - size, from))) break;
            lad_copy_row(at, at - size, size);
        }
        lad_copy_row(at, from, size);
    }
}

static void sort(const lad_sorter *s, bucket b, size_t *counters);

static bucket part_of(bucket b, size_t first, size_t end, size_t size) {
    return (bucket){b.records + first * size, b.spare + first * size, end - first, b.into_spare, b.word};
}

/// Sorts all of a bucket but the largest part, and returns that. So the recursion is no deeper than log n.
LAD_ALWAYS_INLINE bucket divide(const lad_sorter *s, bucket b, size_t *next, const lad_key_word word, size_t size) {
    if (b.n <= FEW) {
        insert_all(s, &b, 0, b.n, word, size);
        return (bucket){0};
    }
    const char *const end = b.records + b.n * size;
    uint64_t least = UINT64_MAX, most = 0;
    bool descends = false;
    for (const char *record = b.records; record < end; record += size) {
        const uint64_t key = lad_word_of(&word, record);
        __builtin_prefetch(lad_address(record, AHEAD));
        descends |= key < most;
        least = key < least ? key : least;
        most = key > most ? key : most;
    }
    if (!descends && b.word + 1 == s->end) {
        if (b.into_spare) memcpy(b.spare, b.records, b.n * size);
        return (bucket){0};
    }
    if (least == most) return (bucket){b.records, b.spare, b.n, b.into_spare, b.word + 1};

    const int wanted = b.n >> MOST_BITS ? USUAL_BITS : lad_bit_length(b.n), range = lad_bit_length(most - least);
    const int shift = range > wanted ? range - wanted : 0;
    const size_t parts = (size_t)((most - least) >> shift) + 1;
    memset(next, 0, parts * sizeof *next);
    // A small bucket is in the cache by now, but the place that it goes to is not.
    const ptrdiff_t ahead = b.n * size <= CACHED ? (ptrdiff_t)((uintptr_t)b.spare - (uintptr_t)b.records) : AHEAD;
    for (const char *record = b.records; record < end; record += size) {
        __builtin_prefetch(lad_address(record, ahead));
        next[(lad_word_of(&word, record) - least) >> shift]++;
    }
    for (size_t i = 0, at = 0, n; i < parts; i++, at += n) n = next[i], next[i] = at;
    for (const char *record = b.records; record < end; record += size) {
        char *to = b.spare + next[(lad_word_of(&word, record) - least) >> shift]++ * size;
        __builtin_prefetch(lad_address(record, AHEAD));
        __builtin_prefetch(lad_address(to, LINE), 1);
        lad_copy_row(to, record, size);
    }

    // Neighbouring small parts are finished together.
    b = (bucket){b.spare, b.records, b.n, !b.into_spare, b.word};
    bucket largest = {0};
    size_t done = 0;
    for (size_t i = 0, first = 0; i < parts; first = next[i++]) {
        if (next[i] - first <= FEW) continue;
        insert_all(s, &b, done, first, word, size);
        const bucket part = part_of(b, first, done = next[i], size);
        sort(s, part.n > largest.n ? largest : part, next + parts);
        if (part.n > largest.n) largest = part;
    }
    insert_all(s, &b, done, b.n, word, size);
    return largest;
}

/// Calls f(..., word, size), compiled apart for the most common keys and records.
#define SPECIALIZED(f, w, size, ...)                                                   \
    ((w)->width != 8 || (w)->infinity ? f(__VA_ARGS__, *(w), size)                     \
     : (size) == 8                    ? f(__VA_ARGS__, INTEGER_AT(0, w), 8)            \
     : (size) == 16                   ? f(__VA_ARGS__, INTEGER_AT((w)->offset, w), 16) \
     : (size) == 32                   ? f(__VA_ARGS__, INTEGER_AT((w)->offset, w), 32) \
                                      : f(__VA_ARGS__, INTEGER_AT((w)->offset, w), size))
#define INTEGER_AT(offset, w) ((lad_key_word){offset, 8, (w)->flip, 0, NULL})

static void sort(const lad_sorter *s, bucket b, size_t *counters) {
    while (b.n) b = SPECIALIZED(divide, b.word, s->size, s, b, counters);
}

/// Which run comes next cannot be predicted, so the choice is made without a branch.
LAD_ALWAYS_INLINE void merge(const lad_sorter *s, const char *a, size_t na, size_t nb, char *to,
                             const lad_key_word word, size_t size) {
    const bool is_last_word = s->words + 1 == s->end;
    const char *b = a + na * size, *const a_end = b, *const b_end = b + nb * size;
    for (; a < a_end && b < b_end; to += size) {
        const uint64_t x = lad_word_of(&word, a), y = lad_word_of(&word, b);
        const size_t from_b = 0 - (size_t)(!is_last_word && x == y ? has_later_rest(s, s->words, a, b) : x > y);
        lad_copy_row(to, a + ((size_t)(b - a) & from_b), size);
        a += size & ~from_b;
        b += size & from_b;
    }
    memcpy(to, a < a_end ? a : b, (size_t)(a_end - a + (b_end - b)));
}

char *lad_merge_runs(const lad_sorter *s, char *records, char *spare, size_t *lengths, size_t nruns) {
    enum { MOST_RUNS = 8 }; // whose passes cost less than a radix sort
    size_t n = 0, total = 0;
    for (size_t i = 0; i < nruns; total += lengths[i++])
        if (lengths[i]) lengths[n++] = lengths[i];
    if (n > MOST_RUNS) {
        lad_radix_sort(s, records, spare, total, true);
        return spare;
    }
    for (char *from = records; n > 1; n = (n + 1) / 2, records = spare, spare = from, from = records) {
        for (size_t i = 0, at = 0; i < n; at += lengths[i / 2] * s->size, i += 2) {
            const size_t second = i + 1 < n ? lengths[i + 1] : 0;
            SPECIALIZED(merge, s->words, s->size, s, from + at, lengths[i], second, spare + at);
            lengths[i / 2] = lengths[i] + second;
        }
    }
    return records;
}

lad_err lad_equip_sorter(lad_sorter *s, size_t most, lad_arena *arena) {
    const size_t each = lad_min_size(2 * most, 1 << MOST_BITS), levels = (size_t)lad_bit_length(most / FEW);
    LAD_GOT(s->counters = lad_arena_alloc(arena, each * levels, sizeof *s->counters));
    return LAD_OK;
}

void lad_radix_sort(const lad_sorter *s, char *records, char *spare, size_t n, bool into_spare) {
    sort(s, (bucket){records, spare, n, into_spare, s->words}, s->counters);
}

lad_err lad_sort_words(uint64_t *items, uint64_t *spare, size_t n, size_t words, lad_arena *arena) {
    const lad_key_word first = {.width = sizeof *items};
    lad_sorter s = {words * sizeof *items, &first, &first + 1, NULL};
    LAD_TRY(lad_equip_sorter(&s, n, arena));
    lad_radix_sort(&s, (char *)items, (char *)spare, n, false);
    return LAD_OK;
}
