/* Prints the commonest words of UTF-8 text files, the same on any number of ranks.
 *
 *     mpiexec -n 4 wordcount FILE...
 *
 * Case is ignored, but Unicode is not normalized: a letter with a combining accent differs from its composed form.
 * Every word has one owner, chosen by its hash, who counts it. No call below is told how much will arrive. */
#include "text.h"

enum { SHOWN = 10, WIDEST = 40 };

typedef struct {
    size_t count;
    wchar_t word[WIDEST + 1]; ///< as it is shown: a longer word is counted whole, but ends in an ellipsis here
} tally;
LAD_STRUCT(tally, count, word);

/// Gives every rank about the same share of rank 0's text, cut between words.
static void deal(MPI_Comm comm, const lad_vec(wchar_t) *text, lad_vec(wchar_t) *share) {
    const size_t ranks = (size_t)lad_size(comm);
    size_t counts[ranks];
    for (size_t r = 0, begin = 0; r < ranks; begin += counts[r++]) {
        size_t end = begin + (text->len - begin) / (ranks - r);
        while (end < text->len && !iswspace((wint_t)text->data[end])) end++;
        counts[r] = end - begin;
    }
    lad_scatterv(comm, lad_parts(text, counts), share);
}

static bool is_letter(wchar_t c) { return iswalnum((wint_t)c) || c == '_'; }

static bool is_accent(wchar_t c) { return c > 127 && iswctype((wint_t)c, wctype("combining")); }

/// Reads the first word from text[*at] on, in lower case. It may hold apostrophes, as "don't" does.
static bool next_word(const lad_vec(wchar_t) *text, size_t *at, lad_vec(wchar_t) *word) {
    for (word->len = 0; *at < text->len; ++*at) {
        const wchar_t *c = &text->data[*at];
        if (is_letter(*c) || (word->len && is_accent(*c)))
            lad_push(word, (wchar_t)towlower((wint_t)*c));
        else if (word->len && wcschr(L"'\u2019", *c) && *at + 1 < text->len && is_letter(c[1]))
            lad_push(word, '\'');
        else if (word->len)
            break;
    }
    return word->len && !lad_push(word, 0);
}

/// Sends every word to its owner. `mine` receives words, each ended by a NUL. Returns how many were sent.
static size_t send_to_owners(MPI_Comm comm, const lad_vec(wchar_t) *share, lad_vec(wchar_t) *mine) {
    const size_t ranks = (size_t)lad_size(comm);
    lad_vec(wchar_t) word = {0}, buckets[ranks];
    memset(buckets, 0, sizeof buckets);
    size_t sent = 0;
    for (size_t at = 0; next_word(share, &at, &word); sent++) {
        uint64_t hash = 0;
        for (size_t i = 0; i < word.len; i++) hash = scramble(hash + (uint64_t)word.data[i]);
        lad_copy(&word, &buckets[hash % ranks], .resize = LAD_APPEND);
    }
    lad_alltoallv(comm, lad_buckets(buckets, ranks), mine);
    for (size_t r = 0; r < ranks; r++) lad_vec_free(&buckets[r]);
    lad_vec_free(&word);
    return sent;
}

static int alphabetically(const void *a, const void *b) {
    return wcscmp(*(const wchar_t *const *)a, *(const wchar_t *const *)b);
}

/// Makes one tally for each of the different words, and returns the sum of their counts.
static size_t count_words(const lad_vec(wchar_t) *words, lad_vec(tally) *tallies) {
    const wchar_t **sorted = malloc((words->len / 2 + 1) * sizeof *sorted);
    size_t n = 0;
    for (size_t at = 0; sorted && at < words->len; at += wcslen(words->data + at) + 1) sorted[n++] = words->data + at;
    if (n) qsort(sorted, n, sizeof *sorted, alphabetically);
    for (size_t i = 0; i < n;) {
        const wchar_t *word = sorted[i];
        tally t = {0};
        for (; i < n && wcscmp(sorted[i], word) == 0; i++) t.count++;
        wcsncpy(t.word, word, WIDEST);
        if (wcslen(word) > WIDEST) t.word[WIDEST - 1] = L'\u2026';
        lad_push(tallies, t);
    }
    free(sorted);
    return n;
}

static int commonest_first(const void *a, const void *b) {
    const tally *x = a, *y = b;
    return x->count == y->count ? wcscmp(x->word, y->word) : x->count > y->count ? -1 : 1;
}

static void keep_commonest(lad_vec(tally) *tallies) {
    if (tallies->len) qsort(tallies->data, tallies->len, sizeof(tally), commonest_first);
    if (tallies->len > SHOWN) tallies->len = SHOWN;
}

/// Collective. Prints the commonest words of rank 0's text, and returns whether every word was counted.
static bool print_commonest(MPI_Comm comm, const lad_vec(wchar_t) *text) {
    lad_vec(wchar_t) share = {0}, mine = {0};
    lad_vec(tally) tallies = {0}, best = {0};
    deal(comm, text, &share);
    const size_t found = lad_sum(comm, send_to_owners(comm, &share, &mine));
    const size_t counted = lad_sum(comm, count_words(&mine, &tallies));
    const size_t different = lad_sum(comm, tallies.len);

    keep_commonest(&tallies);
    lad_gatherv(comm, &tallies, &best);
    keep_commonest(&best);
    if (lad_rank(comm) == 0) printf("%zu words, %zu different\n", counted, different);
    for (size_t i = 0; i < best.len; i++) printf("%8zu  %ls\n", best.data[i].count, best.data[i].word);

    lad_vec_free(&share);
    lad_vec_free(&mine);
    lad_vec_free(&tallies);
    lad_vec_free(&best);
    return counted == found || complain("%zu words were found, but %zu counted", found, counted);
}

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    MPI_Comm comm = MPI_COMM_WORLD;
    lad_vec(wchar_t) text = {0};
    bool ok = use_utf8();
    if (lad_rank(comm) == 0) {
        if (argc < 2) ok = complain("usage: wordcount FILE...");
        for (int i = 1; ok && i < argc; i++) ok = read_text(argv[i], &text);
    }
    ok = lad_all(comm, ok) && print_commonest(comm, &text);
    lad_vec_free(&text);
    return finish(ok);
}
