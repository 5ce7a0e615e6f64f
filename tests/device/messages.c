/* Point-to-point calls and groups, around a ring. */
#include "trial.h"

TRIAL(swap_blocks, PLAIN) { CHECK_OK(lad_sendrecv(comm, in(n), next, out(n), prev)); }
TRIAL(replace_block, PLAIN) { CHECK_OK(lad_sendrecv(comm, out(n), next, out(n), prev)); }

TRIAL(send_then_receive, PLAIN) {
    if (rank % 2) CHECK_OK(lad_recv(comm, out(n), prev));
    CHECK_OK(lad_send(comm, in(n), next, .synchronous = n == FEW));
    if (rank % 2 == 0) CHECK_OK(lad_recv(comm, out(n), prev));
}

TRIAL(receive_less, PLAIN) {
    lad_group sends = {0};
    lad_status status;
    CHECK_OK(lad_send(comm, in(n - 1), next, .async = &sends));
    CHECK_OK(lad_send(comm, in(n - 2), next, .async = &sends, .tag = 1));
    CHECK_OK(lad_recv(comm, out(n), prev, .partial = true, .status = &status));
    CHECK(status.count == n - 1);
    for (bool arrived = false; !arrived;)
        arrived |= !CHECK_OK(lad_try_recv(comm, words_in(&target, n, n), prev, &arrived, .tag = 1, .partial = true));
    CHECK_OK(lad_wait(&sends));
}

TRIAL(drain_a_group, PLAIN) {
    lad_group group = {0};
    for (int i = 0; i < 3; i++) {
        CHECK_OK(lad_recv(comm, words_in(&target, (size_t)i * n, n), prev, .tag = i, .async = &group));
        CHECK_OK(lad_send(comm, words_in(&source, (size_t)i * n, n), next, .tag = 2 - i, .async = &group));
    }
    for (lad_status status; lad_wait_any(&group, &status);) CHECK_OK(status.error);
}

TRIAL(cancel_a_receive, PLAIN) {
    lad_group group = {0};
    CHECK_OK(lad_recv(comm, words_in(&target, n, n), prev, .tag = 9, .async = &group));
    CHECK_OK(lad_cancel(&group));
    CHECK_OK(lad_wait(&group));
    swap_blocks();
}

/// The host's members keep the whole message on the host.
TRIAL(join_with_the_host, HOST_ONLY) {
    int header = -1;
    const lad_buf sent[] = {lad_value(rank), in(n)}, received[] = {lad_buf_of(&header), out(n)};
    CHECK_OK(lad_sendrecv(comm, lad_join(sent, 2), next, lad_join(received, 2), prev));
    CHECK(header == prev);
}

typedef struct {
    char kind;
    int id;
    float weight;
} record;
LAD_STRUCT(record, kind, id, weight);

TRIAL(send_structs, PLAIN) {
    const lad_buf from = lad_span((record *)(void *)words_of(&source), n);
    const lad_buf to = lad_span((record *)(void *)words_of(&target), n);
    CHECK_OK(lad_sendrecv(comm, marked(&source, running, from), next, marked(&target, running, to), prev));
}

TRIAL(reuse_the_staging, PLAIN) {
    swap_blocks();
    const size_t before = sim.allocations;
    swap_blocks();
    CHECK(sim.allocations == before);
}
