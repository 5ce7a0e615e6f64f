#include "measure.h"

#include "race.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
    const layout *layout;
    int size, rank;
    instance from, to; ///< the same while transfers are timed, so that each sends what the last one wrote
    size_t bytes, span;
    char *packed, *arrived;
    MPI_Datatype type;
    lad_plan sending, receiving;
} subject;

static void pack_by_datatype(void *context) {
    const subject *s = context;
    MPI_Pack(s->from.memory, 1, s->type, s->packed, (int)s->bytes, &(int){0}, MPI_COMM_WORLD);
    MPI_Unpack(s->packed, (int)s->bytes, &(int){0}, s->to.memory, 1, s->type, MPI_COMM_WORLD);
}

static void pack_by_hand(void *context) {
    const subject *s = context;
    s->layout->pack[s->size](s->from.memory, s->from.indices, s->packed);
    s->layout->unpack[s->size](s->to.memory, s->to.indices, s->packed);
}

static void pack_by_lading(void *context) {
    subject *s = context;
    s->layout->pack_and_unpack(&s->from, &s->to, s->packed, s->bytes);
}

static void pack_by_memcpy(void *context) {
    const subject *s = context;
    memcpy(s->packed, s->from.memory, s->bytes);
    memcpy(s->to.memory, s->packed, s->bytes);
}

/* Each of these is a round trip: rank 0 sends and then receives, and rank 1 does the reverse. */

static void send_by_datatype(void *context) {
    const subject *s = context;
    for (int turn = 0; turn < 2; turn++) {
        if (turn == s->rank)
            MPI_Send(s->from.memory, 1, s->type, !s->rank, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(s->to.memory, 1, s->type, !s->rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

static void send_by_hand(void *context) {
    const subject *s = context;
    for (int turn = 0; turn < 2; turn++) {
        if (turn == s->rank) {
            s->layout->pack[s->size](s->from.memory, s->from.indices, s->packed);
            MPI_Send(s->packed, (int)s->bytes, MPI_BYTE, !s->rank, 0, MPI_COMM_WORLD);
        } else {
            MPI_Recv(s->packed, (int)s->bytes, MPI_BYTE, !s->rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            s->layout->unpack[s->size](s->to.memory, s->to.indices, s->packed);
        }
    }
}

static void send_by_lading(void *context) {
    subject *s = context;
    for (int turn = 0; turn < 2; turn++) {
        if (turn == s->rank)
            s->layout->send(&s->from, !s->rank);
        else
            s->layout->recv(&s->to, !s->rank);
    }
}

static void send_by_plan(void *context) {
    subject *s = context;
    for (int turn = 0; turn < 2; turn++) {
        lad_plan *plan = turn == s->rank ? &s->sending : &s->receiving;
        lad_start(plan);
        lad_wait(plan);
    }
}

/* In these both ranks send and receive at once, with another array for what arrives. */

static void swap_by_datatype(void *context) {
    const subject *s = context;
    MPI_Sendrecv(s->from.memory, 1, s->type, !s->rank, 0, s->to.memory, 1, s->type, !s->rank, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
}

static void swap_by_hand(void *context) {
    const subject *s = context;
    s->layout->pack[s->size](s->from.memory, s->from.indices, s->packed);
    MPI_Sendrecv(s->packed, (int)s->bytes, MPI_BYTE, !s->rank, 0, s->arrived, (int)s->bytes, MPI_BYTE, !s->rank, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    s->layout->unpack[s->size](s->to.memory, s->to.indices, s->arrived);
}

static void swap_by_lading(void *context) {
    subject *s = context;
    s->layout->swap(&s->from, &s->to, !s->rank);
}

static void make_plans(subject *s, lad_buf from, lad_buf to) {
    lad_send(MPI_COMM_WORLD, from, !s->rank, .plan = &s->sending);
    lad_recv(MPI_COMM_WORLD, to, !s->rank, .plan = &s->receiving);
    for (int turn = 0; turn < 2; turn++) lad_commit(MPI_COMM_WORLD, turn == s->rank ? &s->sending : &s->receiving);
}

static void free_plans(subject *s) {
    for (int turn = 0; turn < 2; turn++) lad_plan_free(turn == s->rank ? &s->sending : &s->receiving);
}

static double measure_latency(subject *s) {
    double seconds;
    make_plans(s, lad_span(s->packed, 1), lad_span(s->arrived, 1));
    race(MPI_COMM_WORLD, 3, 1, (contender *const[]){send_by_plan}, s, &seconds);
    free_plans(s);
    return seconds / 2;
}

/// Both ranks hold the same source, so every contender must leave in the target what the hand loop does.
static void verify(subject *s, int n, contender *const *contenders) {
    char *expected = filled(s->span, 0);
    memset(s->to.memory, 0, s->span);
    pack_by_hand(s);
    memcpy(expected, s->to.memory, s->span);
    for (int k = 0; k < n; k++) {
        memset(s->to.memory, 0, s->span);
        memset(s->packed, 0, s->bytes);
        contenders[k](s);
        require(memcmp(expected, s->to.memory, s->span) == 0, s->layout->title);
    }
    free(expected);
}

/// Rank 1 sleeps meanwhile, and leaves the caches and the memory bus to rank 0.
static void rest_until_all_are_here(void) {
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int done = 0; !done; nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL))
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

measurement measure(const layout *l, int size, bool in_full) {
    static contender *const packers[WAYS] = {pack_by_datatype, pack_by_hand, pack_by_lading, pack_by_memcpy};
    static contender *const senders[WAYS] = {send_by_datatype, send_by_hand, send_by_lading, send_by_plan};
    static contender *const swappers[BY_PLAN] = {swap_by_datatype, swap_by_hand, swap_by_lading};
    const int n = l->n[size], rounds = size == LARGE ? 5 : 21;
    int *indices = filled((size_t)n * sizeof *indices, 7);
    for (int i = 0; i < n; i++) indices[i] = SPARSITY * i + (indices[i] >> 13 & (SPARSITY - 1));

    subject s = {.layout = l,
                 .size = size,
                 .rank = lad_rank(MPI_COMM_WORLD),
                 .from = {.indices = indices, .n = n, .m = l->m[size]}};
    s.type = l->datatype(&s.from, &s.span);
    MPI_Type_commit(&s.type);
    s.to = s.from;
    s.from.memory = filled(s.span, 1);
    s.to.memory = filled(s.span, 2);
    s.bytes = lad_packed_size(l->view(&s.from));
    s.packed = filled(s.bytes, 3);
    s.arrived = filled(s.bytes, 4);
    const char *kernel = lad_kernel_name(l->view(&s.from));
    measurement result = {.bytes = s.bytes, .kernel = kernel};

    if (in_full && s.rank == 0) {
        verify(&s, BY_MEMCPY, packers);
        race(MPI_COMM_SELF, rounds, WAYS, packers, &s, result.packing);
    }
    rest_until_all_are_here();

    if (in_full) {
        verify(&s, BY_PLAN, swappers);
        race(MPI_COMM_WORLD, rounds, BY_PLAN, swappers, &s, result.swap);
    }
    make_plans(&s, l->view(&s.from), l->view(&s.to));
    verify(&s, WAYS, senders);
    free_plans(&s);
    free(s.to.memory);
    s.to = s.from;
    make_plans(&s, l->view(&s.from), l->view(&s.to));
    race(MPI_COMM_WORLD, rounds, WAYS, senders, &s, result.transfer);
    for (int k = 0; k < WAYS; k++) result.transfer[k] /= 2;
    free_plans(&s);
    result.latency = measure_latency(&s);

    MPI_Type_free(&s.type);
    free(s.from.memory);
    free(s.packed);
    free(s.arrived);
    free(indices);
    return result;
}
