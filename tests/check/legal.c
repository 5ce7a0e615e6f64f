/* Correct messages that resemble wrong ones. They behave the same with and without LADING_CHECK. For 2 ranks. */
#include "catalogue.h"

static const int three[3] = {1, 2, 3};

static bool holds_three(const int *values) { return values[0] == 1 && values[1] == 2 && values[2] == 3; }

static bool tells_of_three(const lad_status *status, int tag) {
    return status->source == 0 && status->tag == tag && status->bytes == sizeof three &&
           lad_status_count(status, lad_type_of(int)) == 3;
}

CORRECT(row_into_column) {
    if (rank == 0) return lad_send(comm, three, 1);
    int grid[3][2] = {{0}};
    CHECK_OK(lad_recv(comm, lad_slice(grid, LAD_ALL, 1), 0));
    CHECK(grid[0][1] == 1 && grid[1][1] == 2 && grid[2][1] == 3 && grid[2][0] == 0);
    return LAD_OK;
}

CORRECT(struct_into_separate_variables) {
    const id_first item = {7, 0.5F};
    if (rank == 0) return lad_send(comm, &item, 1);
    int id = 0;
    float mass = 0;
    const lad_buf both[] = {lad_buf_of(&id), lad_buf_of(&mass)};
    CHECK_OK(lad_recv(comm, lad_join(both, 2), 0));
    CHECK(id == 7 && mass == 0.5F);
    return LAD_OK;
}

CORRECT(short_message) {
    if (rank == 0) return lad_send(comm, three, 1, .tag = 4);
    int room[5] = {0};
    lad_status status;
    CHECK_OK(lad_recv(comm, room, MPI_ANY_SOURCE, .tag = MPI_ANY_TAG, .partial = true, .status = &status));
    CHECK(holds_three(room) && room[3] == 0 && status.count == 3 && tells_of_three(&status, 4));
    return LAD_OK;
}

CORRECT(short_message_that_ends_inside_a_struct) {
    if (rank == 0) return lad_send(comm, lad_value(7), 1);
    id_first item = {0, 0.5F};
    CHECK_OK(lad_recv(comm, &item, 0, .partial = true));
    CHECK(item.id == 7 && item.mass == 0.5F);
    return LAD_OK;
}

CORRECT(empty_message_of_another_type) {
    if (rank == 0) return lad_send(comm, lad_span(&ints[0], 0), 1);
    lad_status status;
    CHECK_OK(lad_recv(comm, floats, 0, .partial = true, .status = &status));
    CHECK(status.count == 0 && status.bytes == 0);
    return LAD_OK;
}

CORRECT(background_receive_into_vector) {
    if (rank == 0) return lad_send(comm, three, 1);
    lad_vec(int) v = {0};
    lad_status status;
    CHECK_OK(lad_reserve(&v, 50));
    CHECK_OK(lad_recv(comm, &v, 0, .async = &pending));
    CHECK(lad_wait_any(&pending, &status));
    CHECK(v.len == 3 && holds_three(v.data) && status.count == 3 && tells_of_three(&status, 0));
    lad_vec_free(&v);
    return status.error;
}

CORRECT(bytes_at_both_ends) {
    if (rank == 0) return lad_send(comm, lad_bytes(three, sizeof three), 1);
    int got[3] = {0};
    CHECK_OK(lad_recv(comm, lad_bytes(got, sizeof got), 0));
    CHECK(holds_three(got));
    return LAD_OK;
}

/// Some of these sizes are those of checked messages.
CORRECT(plain_sender) {
    char text[200] = "";
    for (int n = 1; n <= 200; n += 4) {
        text[n - 1] = (char)(rank == 0 ? n / 2 : -1);
        if (rank == 0) MPI_Send(text, n, MPI_CHAR, 1, 0, comm);
        if (rank == 0) continue;
        lad_status status;
        CHECK_OK(lad_probe(comm, 0, &status));
        CHECK_OK(lad_recv(comm, lad_span(&text[0], n), 0));
        CHECK(status.bytes == (size_t)n && text[n - 1] == n / 2);
    }
    return LAD_OK;
}

CORRECT(plain_receiver) {
    if (rank == 0) return lad_send(comm, three, 1, .plain = true);
    int count = 0;
    MPI_Status status;
    MPI_Recv(ints, 100, MPI_INT, 0, 0, comm, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    CHECK(count == 3 && holds_three(ints));
    return LAD_OK;
}

CORRECT(probe_for_a_later_message_keeps_the_order) {
    for (int tag = 0; rank == 0 && tag < 4; tag++) CHECK_OK(lad_send(comm, three, 1, .tag = tag, .async = &pending));
    if (rank == 0) return lad_wait(&pending);
    lad_status status;
    CHECK_OK(lad_probe(comm, 0, &status, .tag = 2));
    CHECK(tells_of_three(&status, 2));
    for (int tag = 0; tag < 4; tag++) {
        int got[3] = {0};
        CHECK_OK(lad_recv(comm, got, 0, .tag = MPI_ANY_TAG, .status = &status, .async = tag % 2 ? &pending : NULL));
        CHECK_OK(lad_wait(&pending));
        CHECK(holds_three(got) && tells_of_three(&status, tag));
    }
    return LAD_OK;
}
