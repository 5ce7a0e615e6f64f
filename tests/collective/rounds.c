/* Short blocks of a v call travel with their sizes. Every length around that limit arrives, in the rounds promised. */
#include "support/job.h"

enum { SHORT = 88, LONGEST = SHORT + 3, MOST_RANKS = 4 };

static int second_rounds;

#define COUNTED(name, parameters, ...) \
    int MPI_##name parameters { return second_rounds++, PMPI_##name(__VA_ARGS__); }
#define ONE const void *in, int count, MPI_Datatype from
#define MANY const void *in, const int counts[], const int starts[], MPI_Datatype from
#define EACH void *out, const int sizes[], const int places[], MPI_Datatype to
COUNTED(Allgatherv, (ONE, EACH, MPI_Comm c), in, count, from, out, sizes, places, to, c)
COUNTED(Gatherv, (ONE, EACH, int root, MPI_Comm c), in, count, from, out, sizes, places, to, root, c)
COUNTED(Alltoallv, (MANY, EACH, MPI_Comm c), in, counts, starts, from, out, sizes, places, to, c)
COUNTED(Scatterv, (MANY, void *out, int count, MPI_Datatype to, int root, MPI_Comm c), in, counts, starts, from, out,
        count, to, root, c)

static int longest;

/// Only the last rank's block for rank 0 is the longest, so the others must learn of it.
static int length(int from, int to) { return from == size - 1 && to == 0 ? longest : (longest + from + to) % 7; }
static char byte_of(int from, int to, int i) { return (char)(31 * from + 7 * to + i); }

static void add_block(lad_vec(char) *v, int from, int to) {
    for (int i = 0; i < length(from, to); i++) lad_push(v, byte_of(from, to, i));
}

static void expect(lad_err err, lad_vec(char) *got, const lad_vec(char) *wanted) {
    CHECK_OK(err);
    CHECK(got->len == wanted->len && (!got->len || memcmp(got->data, wanted->data, got->len) == 0));
    CHECK(second_rounds == (longest > SHORT));
    second_rounds = 0;
    got->len = 0;
}

static void exchange_all(void) {
    lad_vec(char) none = {0}, mine = {0}, all = {0}, sent = {0}, mail = {0}, share = {0}, got = {0};
    int counts[MOST_RANKS] = {0};
    add_block(&mine, rank, 0);
    add_block(&share, size - 1, rank);
    for (int r = 0; r < size; r++) {
        add_block(&all, r, 0);
        add_block(&sent, rank, r);
        add_block(&mail, r, rank);
        counts[r] = length(rank, r);
    }
    const lad_buf parts = lad_parts(&sent, lad_span(counts, size));
    expect(lad_allgatherv(comm, &mine, &got), &got, &all);
    expect(lad_gatherv(comm, &mine, &got), &got, rank ? &none : &all);
    expect(lad_alltoallv(comm, parts, &got), &got, &mail);
    expect(lad_scatterv(comm, parts, &got, .root = size - 1), &got, &share);

    lad_vec(char) *const used[] = {&mine, &all, &sent, &mail, &share, &got};
    for (size_t i = 0; i < sizeof used / sizeof *used; i++) lad_vec_free(used[i]);
}

TEST(every_length_around_the_limit) {
    for (longest = 0; CHECK(size <= MOST_RANKS) && longest <= LONGEST; longest += longest < SHORT - 8 ? 8 : 1)
        exchange_all();
}
