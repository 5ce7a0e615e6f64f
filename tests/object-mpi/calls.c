/* Objects in messages and collectives. */
#include "object/formats.h"
#include "support/job.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct parcel {
    char *label;
    int id;
    lad_vec(int) items;
    struct parcel *self;
} parcel;
LAD_STRUCT(parcel, LAD_TEXT(label), id, items, LAD_REF(self));

enum { LARGE = 100000, THREADS = 3 };

/// Parcel `id` has that many items, so all differ in size. It points to itself, so it shows if it was moved.
static void fill(parcel *p, int id) {
    *p = (parcel){.label = id % 2 ? strdup("odd") : NULL, .id = id, .self = p};
    for (int i = 0; i < id; i++) lad_push(&p->items, id - i);
}

/// Checks that it is parcel `id`, and drops it.
static void consume(parcel *p, int id) {
    bool ok = p->id == id && p->self == p && p->items.len == (size_t)id &&
              (id % 2 ? p->label && strcmp(p->label, "odd") == 0 : !p->label);
    for (int i = 0; ok && i < id; i++) ok = p->items.data[i] == id - i;
    CHECK(ok);
    CHECK_OK(lad_drop(&*p));
}

/// The object is encoded when the call is made, so it can go at once.
static void post(int id, lad_object_format format, int to, int tag, lad_group *pending) {
    parcel p;
    fill(&p, id);
    CHECK_OK(lad_send(comm, lad_object(&p, .format = format), to, .tag = tag, .async = pending));
    consume(&p, id);
}

TEST_FORMATS(ring) {
    const int next = (rank + 1) % size, previous = (rank + size - 1) % size;
    lad_group pending = {0};
    parcel mine, got = {0};
    post(LARGE + rank, format, next, 0, &pending);
    CHECK_OK(lad_recv(comm, lad_object(&got), previous));
    CHECK_OK(lad_wait(&pending));
    consume(&got, LARGE + previous);

    fill(&mine, rank);
    CHECK_OK(lad_sendrecv(comm, lad_object(&mine, .format = format), next, lad_object(&got), previous));
    consume(&got, previous);
    CHECK_OK(lad_recv(comm, lad_object(&mine), MPI_PROC_NULL));
    consume(&mine, rank);
}

TEST_FORMATS(wildcards) {
    lad_group pending = {0};
    post(3 * rank, format, 0, 10 + rank, &pending);
    for (int i = 0; rank == 0 && i < size; i++) {
        parcel got = {0};
        lad_status status;
        CHECK_OK(lad_recv(comm, lad_object(&got), MPI_ANY_SOURCE, .tag = MPI_ANY_TAG, .status = &status));
        CHECK(status.tag == 10 + status.source && status.count == 1);
        consume(&got, 3 * status.source);
    }
    CHECK_OK(lad_wait(&pending));
    lad_barrier(comm);
}

/// The threads compete for messages of different sizes with one tag.
static void *receive_some(void *total) {
    for (int i = 0; i < 8; i++) {
        parcel got = {0};
        CHECK_OK(lad_recv(comm, lad_object(&got), MPI_ANY_SOURCE, .tag = 5));
        *(int *)total += got.id;
        consume(&got, got.id);
    }
    return NULL;
}

TEST_FORMATS(threads) {
    pthread_t threads[THREADS];
    int totals[THREADS] = {0}, total = 0;
    lad_group pending = {0};
    for (int t = 0; t < THREADS; t++) CHECK(pthread_create(&threads[t], NULL, receive_some, &totals[t]) == 0);
    for (int i = 0; i < 8 * THREADS; i++) post(101 * i, format, (rank + 1) % size, 5, &pending);
    CHECK_OK(lad_wait(&pending));
    for (int t = 0; t < THREADS; t++) {
        pthread_join(threads[t], NULL);
        total += totals[t];
    }
    CHECK(total == 101 * (8 * THREADS) * (8 * THREADS - 1) / 2);
}

static int root_for(lad_object_format format) { return format == LAD_JSON ? 0 : size - 1; }

TEST_FORMATS(bcast) {
    const int root = root_for(format);
    parcel p = {0};
    if (rank == root) fill(&p, 5001);
    const int *items = p.items.data;
    CHECK_OK(lad_bcast(comm, lad_object(&p, .format = format), .root = root));
    CHECK(rank != root || p.items.data == items);
    consume(&p, 5001);
}

static void consume_all(lad_vec(parcel) *all) {
    if (CHECK(all->len == (size_t)size))
        for (int r = 0; r < size; r++) consume(&all->data[r], 7 * r);
    CHECK_OK(lad_drop(all));
}

TEST_FORMATS(gathers) {
    const int root = root_for(format);
    parcel mine, fixed[size];
    lad_vec(parcel) all = {0};
    fill(&mine, 7 * rank);
    CHECK_OK(lad_gather(comm, lad_object(&mine, .format = format), lad_object(&all), .root = root));
    if (rank == root) consume_all(&all);
    CHECK(!all.data);
    CHECK_OK(lad_allgather(comm, lad_object(&mine, .format = rank % 2 ? format : LAD_BINARY), lad_object(&all)));
    consume_all(&all);
    CHECK_OK(lad_allgather(comm, lad_object(&mine, .format = format), lad_object(fixed)));
    for (int r = 0; r < size; r++) consume(&fixed[r], 7 * r);
    consume(&mine, 7 * rank);
}

TEST_FORMATS(scatter) {
    const int root = root_for(format);
    parcel mine = {0};
    lad_vec(parcel) all = {0};
    if (rank == root) lad_resize(&all, size);
    for (size_t r = 0; r < all.len; r++) fill(&all.data[r], 7 * (int)r);
    CHECK_OK(lad_scatter(comm, lad_object(&all, .format = format), lad_object(&mine), .root = root));
    consume(&mine, 7 * rank);
    if (rank == root) consume_all(&all);
}

/// Every rank sends before it waits, as with MPI_Irecv.
TEST_FORMATS(a_receive_in_the_background) {
    const int next = (rank + 1) % size, previous = (rank + size - 1) % size;
    lad_group pending = {0};
    parcel mine, got[2], absent = {.id = 9};
    lad_status status;
    CHECK_OK(lad_recv(comm, lad_object(&*got), previous, .async = &pending, .status = &status));
    CHECK_OK(lad_recv(comm, lad_object(&*(got + 1), .room = 1 << 20), job_any_source(previous), .async = &pending));
    CHECK_OK(lad_recv(comm, lad_object(&absent), MPI_PROC_NULL, .async = &pending));
    for (int i = 0; i < 2; i++) {
        fill(&mine, i ? rank : LARGE + rank);
        CHECK_OK(lad_send(comm, lad_object(&mine, .format = format), next));
        CHECK_OK(lad_drop(&mine));
    }
    CHECK(!lad_wait(&pending) && status.count == 1 && absent.id == 9);
    consume(&got[0], LARGE + previous);
    consume(&got[1], previous);
    lad_barrier(comm);
}

TEST(an_object_outgrows_its_room) {
    lad_group pending = {0};
    parcel got = {.id = 9};
    CHECK_OK(lad_recv(comm, lad_object(&got, .room = 100), rank, .async = &pending));
    post(30, LAD_BINARY, rank, 0, &pending);
    CHECK_FAILS(lad_wait(&pending), LAD_ERR_TRUNCATE, "give it more .room");
    CHECK(got.id == 9);
}

TEST_FORMATS(all_to_all) {
    parcel mine[size], got[size];
    for (int r = 0; r < size; r++) fill(&mine[r], 10 * rank + r);
    CHECK_OK(lad_alltoall(comm, lad_object(mine, .format = format), lad_object(got)));
    for (int r = 0; r < size; r++) consume(&got[r], 10 * r + rank), consume(&mine[r], 10 * rank + r);
}

TEST_FORMATS(shuffle) {
    enum { N = 7 };
    parcel mine[N];
    int to[N];
    for (int i = 0; i < N; i++) fill(&mine[i], 10 * rank + i), to[i] = i == 1 ? MPI_PROC_NULL : i % size;
    for (int sparse = 0; sparse < 2; sparse++) {
        lad_vec(parcel) got = {0};
        lad_vec(size_t) counts = {0};
        CHECK_OK(lad_shuffle(comm, lad_object(mine, .format = format), to, lad_object(&got), .sparse = sparse,
                             .recv_counts = &counts));
        size_t n = 0;
        for (int r = 0; r < size; r++)
            for (int i = rank; i < N; i += size)
                if (i != 1 && CHECK(n < got.len)) consume(&got.data[n++], 10 * r + i);
        CHECK(n == got.len && counts.data[size - 1] == n / (size_t)size);
        CHECK_FAILS(lad_shuffle(comm, lad_object(&got), to, lad_object(&got)), LAD_ERR_OVERLAP, "another vector");
        lad_vec_free(&got), lad_vec_free(&counts);
    }
    CHECK_OK(lad_drop(mine));
}

TEST(among_neighbors) {
    MPI_Comm line;
    MPI_Cart_create(comm, 1, &size, (int[]){0}, 0, &line);
    parcel mine[2], got[2] = {{.id = 9}, {.id = 9}};
    lad_vec(parcel) both = {0};
    for (int i = 0; i < 2; i++) fill(&mine[i], 10 * rank + i);
    CHECK_OK(lad_neighbor_alltoall(line, lad_object(mine), lad_object(got)));
    CHECK(!lad_neighbor_allgather(line, lad_object(&*mine), lad_object(&both)) && both.len == 2);
    for (int i = 0; i < 2; i++) {
        const int from = rank + 2 * i - 1;
        if (from < 0 || from == size)
            CHECK(got[i].id == 9 && !both.data[i].self);
        else
            consume(&got[i], 10 * from + !i), consume(&both.data[i], 10 * from);
    }
    lad_vec_free(&both);
    CHECK_OK(lad_drop(mine));
    MPI_Comm_free(&line);
}

TEST(between_groups) {
    if (size < 2) return;
    const bool alone = rank == 0;
    MPI_Comm half, inter;
    MPI_Comm_split(comm, alone, 0, &half);
    MPI_Intercomm_create(half, 0, comm, alone, 0, &inter);
    parcel mine, got = {.id = 9};
    lad_vec(parcel) all = {0};
    fill(&mine, rank);
    const int from_second = alone ? 0 : rank == 1 ? MPI_ROOT : MPI_PROC_NULL;
    CHECK_OK(lad_bcast(inter, lad_object(rank == 1 ? &mine : &got), .root = from_second));
    if (alone) consume(&got, 1);
    CHECK_OK(lad_gather(inter, lad_object(&mine), lad_object(&all), .root = alone ? MPI_ROOT : 0));
    CHECK(all.len == (alone ? (size_t)size - 1 : 0));
    for (size_t i = 0; i < all.len; i++) consume(&all.data[i], (int)i + 1);
    lad_vec_free(&all);
    consume(&mine, rank);
    MPI_Comm_free(&inter);
    MPI_Comm_free(&half);
}

TEST(refusals) {
    parcel p = {0}, too_many[size + 1];
    int plain[size];
    lad_group pending = {0};
    CHECK_FAILS(lad_send(comm, &p, rank), LAD_ERR_TYPE, "write lad_object");
    CHECK_FAILS(lad_recv(comm, lad_object(&p), rank, .partial = true), LAD_ERR_ARG, "mean nothing for an object");
    CHECK_FAILS(lad_bcast(comm, lad_object(&p), .async = &pending), LAD_ERR_ARG, ".async");
    CHECK_FAILS(lad_allgather(comm, lad_object(&p), plain), LAD_ERR_BUFFER, "both be objects");
    CHECK_FAILS(lad_allgather(comm, lad_object(&p), lad_object(&p)), LAD_ERR_BUFFER, "an object for each rank");
    CHECK_FAILS(lad_allgather(comm, lad_object(&p), lad_object(too_many)), LAD_ERR_SIZE, "ranks");
    CHECK_FAILS(lad_allreduce(comm, lad_object(&p), lad_object(&p), LAD_SUM), LAD_ERR_BUFFER, "object");
}

TEST(another_type) {
    parcel p = {.id = 4}, all[size];
    CHECK_FAILS(lad_sendrecv(comm, lad_object(&rank), rank, lad_object(&p), rank), LAD_ERR_TYPE, "another type");
    CHECK(p.id == 4);

    // One rank's object is wrong, so none is delivered.
    memset(all, 0, sizeof all);
    CHECK_FAILS(lad_allgather(comm, rank == size - 1 ? lad_object(&rank) : lad_object(&p), lad_object(all)),
                LAD_ERR_TYPE, "from rank");
    CHECK(all[0].id == 0);
}

int main(int argc, char **argv) { return job_main(argc, argv, MPI_THREAD_MULTIPLE); }
