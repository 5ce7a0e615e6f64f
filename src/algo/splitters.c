/* All splitters are found together, a digit of the key at a time: the ranks add up how many of their candidates are
 * below each value of the digit, and keep those with the value that has the splitter. */
#include "algo/splitters.h"

#include "bridge/reduce.h"

typedef struct lad_splitter {
    size_t first, end; ///< this rank's candidates, which agree in all digits so far
    int64_t wanted;    ///< how many of all ranks' candidates come before the splitter; at 0 it has been found
} splitter;

typedef struct {
    const char *records;
    size_t size;
    const lad_key_word *word;
    int shift;
    uint64_t greatest; ///< and the digit's mask
} digit;

lad_err lad_make_splitters(const lad_table *t, lad_splitters *s) {
    enum { FEW_RANKS = 256 }; // for which a round costs its latency, and not its length
    s->n = (size_t)t->posts.size - 1;
    s->bits = t->posts.size <= FEW_RANKS ? 4 : 2;
    s->each = lad_arena_alloc(&t->op->arena, s->n, sizeof *s->each);
    s->own = lad_arena_alloc(&t->op->arena, s->n << s->bits, sizeof *s->own);
    s->all = lad_arena_alloc(&t->op->arena, s->n << s->bits, sizeof *s->all);
    LAD_GOT(s->each && s->own && s->all);
    return LAD_OK;
}

static uint64_t word_at(const digit *d, size_t i) { return lad_word_of(d->word, d->records + i * d->size); }

static size_t count_up_to(const digit *d, const splitter *p, uint64_t value) {
    size_t low = p->first, high = p->wanted ? p->end : low;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if ((word_at(d, middle) >> d->shift & d->greatest) <= value)
            low = middle + 1;
        else
            high = middle;
    }
    return low - p->first;
}

static bool any_is_open(const lad_splitters *s) {
    for (size_t i = 0; i < s->n; i++)
        if (s->each[i].wanted) return true;
    return false;
}

static lad_err narrow(lad_posts *posts, const lad_splitters *s, const digit *d) {
    const size_t values = (size_t)d->greatest; // all are at most the greatest, so that is not counted
    for (size_t i = 0; i < s->n; i++)
        for (size_t v = 0; v < values; v++) s->own[i * values + v] = (int64_t)count_up_to(d, &s->each[i], v);
    LAD_TRY(lad_reduce_words(posts, LAD_ALLREDUCE, LAD_OP_SUM, s->own, s->all, s->n * values));
    for (size_t i = 0; i < s->n; i++) {
        splitter *p = &s->each[i];
        const int64_t *own = s->own + i * values, *all = s->all + i * values;
        size_t v = 0;
        while (v < values && all[v] <= p->wanted) v++;
        if (v < values) p->end = p->first + (size_t)own[v];
        if (v) p->first += (size_t)own[v - 1], p->wanted -= all[v - 1];
    }
    return LAD_OK;
}

/// The bits of the word that are not the same in all candidates. The others need no round.
static lad_err find_varying(lad_posts *posts, const lad_splitters *s, const digit *d, uint64_t *varying) {
    uint64_t ones = 0, zeros = 0;
    for (const splitter *p = s->each; p < s->each + s->n; p++) {
        if (!p->wanted || p->first == p->end) continue;
        const uint64_t least = word_at(d, p->first), differing = least ^ word_at(d, p->end - 1);
        const uint64_t any = differing ? UINT64_MAX >> __builtin_clzll(differing) : 0;
        ones |= least | any;
        zeros |= ~least | any;
    }
    int64_t own[2] = {(int64_t)ones, (int64_t)zeros}, all[2];
    LAD_TRY(lad_reduce_words(posts, LAD_ALLREDUCE, LAD_OP_BOR, own, all, 2));
    *varying = (uint64_t)(all[0] & all[1]);
    if (d->word->width && !d->word->infinity) *varying &= UINT64_MAX << (64 - 8 * d->word->width);
    return LAD_OK;
}

static lad_err divide_ties(lad_table *t, const lad_splitters *s) {
    for (size_t i = 0; i < s->n; i++) s->own[i] = (int64_t)(s->each[i].end - s->each[i].first);
    LAD_TRY(lad_reduce_words(&t->posts, LAD_EXSCAN, LAD_OP_SUM, s->own, s->all, s->n));
    for (size_t i = 0; i < s->n; i++) {
        const int64_t left = s->each[i].wanted - s->all[i];
        t->cuts[i + 1] = s->each[i].first + lad_min_size(left > 0 ? (size_t)left : 0, (size_t)s->own[i]);
    }
    return LAD_OK;
}

lad_err lad_find_splitters(lad_table *t, const lad_sorter *order, const lad_splitters *s) {
    for (size_t i = 0; i < s->n; i++) {
        const size_t start = lad_share_of_rows(t, (int)i + 1);
        s->each[i] = start < t->total ? (splitter){0, t->rows.n, (int64_t)start} : (splitter){t->rows.n, t->rows.n, 0};
    }
    digit d = {t->records, order->size, order->words, 0, (UINT64_C(1) << s->bits) - 1};
    for (; d.word < order->end && any_is_open(s); d.word++) {
        uint64_t varying;
        LAD_TRY(find_varying(&t->posts, s, &d, &varying));
        for (d.shift = 64 - s->bits; d.shift >= 0 && any_is_open(s); d.shift -= s->bits)
            if (varying >> d.shift & d.greatest) LAD_TRY(narrow(&t->posts, s, &d));
    }
    return divide_ties(t, s);
}
