/* Receiving into vectors: the resize policies, reserved capacity, and text. */
#include "ring.h"

enum { OLD = -50000, MOST = 20000 };

/// Receives `arriving` elements into a vector of `had`, and compares it with what the policy promises.
static void receive_with(lad_resize_policy policy, size_t had, size_t arriving, bool background) {
    static int message[MOST];
    const bool refused = policy == LAD_NO_RESIZE && arriving > had;
    if (background && policy == LAD_NO_RESIZE && (refused || !had)) return; // these fail in other ways
    check_context("policy %d, %zu into %zu, background %d", (int)policy, arriving, had, background);
    lad_vec(int) v = {0};
    lad_status status;
    CHECK_OK(lad_resize(&v, had));
    if (background) CHECK_OK(lad_reserve(&v, had + arriving + 1));
    fill(v.data, had, OLD);
    fill(message, arriving, rank);

    const lad_err err = lad_sendrecv(comm, lad_span(message, arriving), next, &v, prev, .resize = policy,
                                     .status = &status, .async = background ? &sends : NULL);
    CHECK_FAILS(err, refused ? LAD_ERR_TRUNCATE : LAD_OK, refused ? "may not be resized" : "");
    CHECK_OK(lad_wait(&sends));

    const size_t first = policy == LAD_APPEND ? had : 0, end = refused ? 0 : first + arriving;
    if (CHECK(v.len == (policy == LAD_FIT || end > had ? end : had) && v.len <= v.cap) && v.len) {
        CHECK(counts_up(v.data, first, OLD));
        CHECK(counts_up(v.data + first, end - first, prev));
        CHECK(counts_up(v.data + end, v.len - end, OLD + (int)end));
    }
    CHECK(refused || status.count == arriving);
    lad_vec_free(&v);
}

TEST(every_policy) {
    uint64_t seed = 1;
    for (int round = 0; round < (messages_are_slow() ? 2 : 24); round++) {
        const size_t limit = round % 4 == 1 ? MOST : 5, had = draw(&seed, limit), arriving = draw(&seed, limit);
        for (lad_resize_policy policy = LAD_FIT; policy <= LAD_APPEND; policy++) {
            receive_with(policy, had, arriving, false);
            receive_with(policy, had, arriving, true);
        }
    }
}

TEST(needs_room) {
    lad_vec(int) v = {0};
    CHECK_FAILS(lad_recv(comm, &v, prev, .async = &sends), LAD_ERR_SIZE, "lad_reserve");
    CHECK_OK(lad_resize(&v, 1));
    v.len = v.cap;
    CHECK_FAILS(lad_recv(comm, &v, prev, .resize = LAD_APPEND, .async = &sends), LAD_ERR_SIZE, "no room");
    CHECK(lad_pending(&sends) == 0);
    lad_vec_free(&v);
}

TEST(longer_than_reserved) {
    static const int three[] = {1, 2, 3};
    lad_vec(int) v = {0};
    CHECK_OK(lad_reserve(&v, 2));
    POST(three, next);
    CHECK_OK(lad_recv(comm, &v, prev, .async = &sends));
    CHECK_FAILS(lad_wait(&sends), LAD_ERR_TRUNCATE, "'&v' has room for 2 int");
    CHECK(v.len == 0);
    lad_vec_free(&v);
}

/// The vector moves as it grows, while its old contents are still being sent.
TEST(replaced_by_a_longer_one) {
    lad_vec(int) v = {0};
    CHECK_OK(lad_resize(&v, 1 + 9000 * rank));
    fill(v.data, v.len, rank);
    CHECK_OK(lad_sendrecv(comm, &v, next, &v, prev));
    CHECK(v.len == 1 + 9000 * (size_t)prev && counts_up(v.data, v.len, prev));
    CHECK_OK(lad_sendrecv(comm, &v, prev, &v, next, .resize = LAD_APPEND));
    const size_t first = 1 + 9000 * (size_t)prev;
    CHECK(v.len == first + 1 + 9000 * (size_t)rank && counts_up(v.data + first, v.len - first, rank));
    lad_vec_free(&v);
}

static bool reads(const lad_vec(char) *text, const char *expected) {
    return text->data && text->len == strlen(expected) && text->len < text->cap && strcmp(text->data, expected) == 0;
}

TEST(text_ends_in_nul) {
    lad_vec(char) text = {0};
    const char *name = "lading";
    CHECK_OK(lad_sendrecv(comm, "", next, &text, prev));
    CHECK(reads(&text, ""));
    CHECK_OK(lad_sendrecv(comm, "a longer text", next, &text, prev));
    CHECK_OK(lad_sendrecv(comm, "bill of ", next, &text, prev));
    CHECK(reads(&text, "bill of "));
    CHECK_OK(lad_sendrecv(comm, lad_str(name), next, &text, prev, .resize = LAD_APPEND));
    CHECK(reads(&text, "bill of lading"));
    CHECK_OK(lad_sendrecv(comm, "B", next, &text, prev, .resize = LAD_GROW_ONLY));
    CHECK(reads(&text, "Bill of lading"));
    lad_vec_free(&text);

    CHECK_OK(lad_reserve(&text, 4)); // the message takes all of it
    CHECK_OK(lad_sendrecv(comm, "full", next, &text, prev, .async = &sends));
    CHECK_OK(lad_wait(&sends));
    CHECK(reads(&text, "full"));
    lad_vec_free(&text);
}

TEST(of_structs) {
    const padded mine[] = {{'a', 1.5L, 'b'}, {'c', rank, 'd'}};
    lad_vec(padded) v = {0};
    CHECK_OK(lad_sendrecv(comm, mine, next, &v, prev));
    CHECK_OK(lad_reserve(&v, 10));
    CHECK_OK(lad_sendrecv(comm, mine, next, &v, prev, .resize = LAD_APPEND, .async = &sends));
    CHECK_OK(lad_wait(&sends));
    CHECK(v.len == 4 && v.data[1].value == prev && v.data[2].before == 'a' && v.data[3].after == 'd');
    lad_vec_free(&v);
}

TEST(when_nothing_arrives) {
    lad_vec(int) v = {0};
    bool arrived = true;
    CHECK_OK(lad_push(&v, 5));
    CHECK_OK(lad_try_recv(comm, &v, MPI_ANY_SOURCE, &arrived));
    CHECK_OK(lad_recv(comm, &v, MPI_PROC_NULL, .resize = LAD_APPEND));
    CHECK(!arrived && v.len == 1 && v.data[0] == 5);
    CHECK_OK(lad_recv(comm, &v, MPI_PROC_NULL));
    CHECK(v.len == 0);
    lad_vec_free(&v);

    lad_vec(char) text = {0};
    CHECK_OK(lad_recv(comm, &text, MPI_PROC_NULL, .async = &sends));
    CHECK_OK(lad_wait(&sends));
    CHECK(reads(&text, ""));
    lad_vec_free(&text);
}

/// The ghost exchange of a particle code. The vector moves as it grows.
TEST(append_to_the_vector_that_is_sent) {
    for (int way = 0; way < 3; way++) {
        lad_vec(int) v = {0};
        CHECK_OK(lad_resize(&v, MOST));
        if (way == 2) CHECK_OK(lad_reserve(&v, 2 * MOST));
        fill(v.data, MOST, rank);
        const lad_buf border = way ? lad_span(v.data + 1, MOST - 1) : lad_pick(&v, ((int[]){1, 2}));
        CHECK_OK(lad_sendrecv(comm, border, next, &v, prev, .resize = LAD_APPEND, .async = way == 2 ? &sends : NULL));
        CHECK_OK(lad_wait(&sends));
        CHECK(v.len == (way ? 2 * MOST - 1 : MOST + 2));
        CHECK(counts_up(v.data, MOST, rank) && counts_up(v.data + MOST, v.len - MOST, prev + 1));
        lad_vec_free(&v);
    }
}

typedef struct {
    char kind;
    int id;
} gapped;
LAD_STRUCT(gapped, kind, id);

TEST(background_receive_leaves_spare_room_alone) {
    static const gapped two[2] = {{'a', 1}, {'b', 2}};
    lad_vec(gapped) v = {0};
    CHECK_OK(lad_reserve(&v, 1000));
    memset(v.data, UNTOUCHED, 1000 * sizeof *v.data);
    CHECK_OK(lad_sendrecv(comm, two, next, &v, prev, .async = &sends) || lad_wait(&sends));
    CHECK(v.len == 2 && v.data[1].id == 2 && ((const char *)v.data)[1] == 0);
    CHECK(untouched(v.data + 2, 998 * sizeof *v.data));
    lad_vec_free(&v);
}
