/* Sends and receives that do not belong together. For 2 ranks. */
#include "catalogue.h"

WRONG(int_into_float, BY_CHECK, 1, LAD_ERR_TYPE,
      "@A: lad_recv on rank 1: 'floats' expects 100 float, but rank 0 sent 100 int at @B") {
    if (rank == 0) return B(lad_send(comm, ints, 1));
    return A(lad_recv(comm, floats, 0));
}

WRONG(int_into_unsigned, BY_CHECK, 1, LAD_ERR_TYPE,
      "@A: lad_recv on rank 1: 'naturals' expects 100 unsigned, but rank 0 sent 100 int at @B") {
    unsigned naturals[100];
    if (rank == 0) return B(lad_send(comm, ints, 1));
    return A(lad_recv(comm, naturals, 0));
}

WRONG(same_bytes_in_wider_elements, BY_CHECK, 1, LAD_ERR_TYPE,
      "@A: lad_recv on rank 1: 'doubles' expects 50 double, but rank 0 sent 100 float at @B") {
    double doubles[50];
    if (rank == 0) return B(lad_send(comm, floats, 1));
    return A(lad_recv(comm, doubles, 0));
}

WRONG(fields_in_another_order, BY_CHECK, 1, LAD_ERR_TYPE,
      "@A: lad_recv on rank 1: '&theirs' expects 1 mass_first, but rank 0 sent 1 id_first at @B") {
    const id_first mine = {0};
    mass_first theirs;
    if (rank == 0) return B(lad_send(comm, &mine, 1));
    return A(lad_recv(comm, &theirs, 0));
}

WRONG(another_field, BY_CHECK, 1, LAD_ERR_TYPE,
      "@A: lad_recv on rank 1: 'lad_fields(items, mass)' expects 4 id_first{mass}, but rank 0 sent 4 id_first{id} "
      "at @B") {
    id_first items[4] = {0};
    if (rank == 0) return B(lad_send(comm, lad_fields(items, id), 1));
    return A(lad_recv(comm, lad_fields(items, mass), 0));
}

WRONG(bytes_at_one_end_only, BY_CHECK, 1, LAD_ERR_TYPE,
      "@A: lad_recv on rank 1: 'ints' expects 100 int, but rank 0 sent 400 lad_byte at @B") {
    if (rank == 0) return B(lad_send(comm, lad_bytes(ints, sizeof ints), 1));
    return A(lad_recv(comm, ints, 0));
}

WRONG(wrong_type_in_background, BY_CHECK, 1, LAD_ERR_TYPE,
      "@A: lad_recv on rank 1: 'floats' expects 100 float, but rank 0 sent 100 int at @B") {
    if (rank == 0) return B(lad_send(comm, ints, 1));
    CHECK_OK(A(lad_recv(comm, floats, 0, .async = &pending)));
    return lad_wait(&pending);
}

WRONG(wrong_type_by_wildcards, BY_CHECK, 1, LAD_ERR_TYPE,
      "@A: lad_recv on rank 1: 'floats' expects 100 float, but rank 0 sent 100 int at @B") {
    if (rank == 0) return B(lad_send(comm, ints, 1, .tag = 5));
    return A(lad_recv(comm, floats, MPI_ANY_SOURCE, .tag = MPI_ANY_TAG));
}

WRONG(wrong_type_after_probe, BY_CHECK, 1, LAD_ERR_TYPE,
      "@A: lad_recv on rank 1: 'floats' expects 100 float, but rank 0 sent 100 int at @B") {
    if (rank == 0) return B(lad_send(comm, ints, 1));
    lad_status status;
    CHECK_OK(lad_probe(comm, 0, &status));
    return A(lad_recv(comm, floats, 0));
}

WRONG(wrong_type_in_background_after_probe, BY_CHECK, 1, LAD_ERR_TYPE,
      "@A: lad_recv on rank 1: 'floats' expects 100 float, but rank 0 sent 100 int at @B") {
    if (rank == 0) return B(lad_send(comm, ints, 1));
    lad_status status;
    CHECK_OK(lad_probe(comm, 0, &status));
    CHECK_OK(A(lad_recv(comm, floats, 0, .async = &pending)));
    CHECK(lad_wait_any(&pending, &status));
    return status.error;
}

WRONG(wrong_type_when_trying, BY_CHECK, 1, LAD_ERR_TYPE,
      "@A: lad_try_recv on rank 1: 'floats' expects 100 float, but rank 0 sent 100 int at @B") {
    if (rank == 0) return B(lad_send(comm, ints, 1));
    lad_err err = LAD_OK;
    for (bool arrived = false; !arrived && !err;) err = A(lad_try_recv(comm, floats, 0, &arrived));
    return err;
}

WRONG(wrong_type_into_vector, BY_CHECK, 1, LAD_ERR_TYPE,
      "@A: lad_recv on rank 1: '&v' expects float, but rank 0 sent 100 int at @B") {
    if (rank == 0) return B(lad_send(comm, ints, 1));
    lad_vec(float) v = {0};
    const lad_err err = A(lad_recv(comm, &v, 0));
    CHECK(v.len == 0);
    return err;
}

WRONG(wrong_type_in_short_message, BY_CHECK, 1, LAD_ERR_TYPE,
      "@A: lad_recv on rank 1: 'floats' expects 100 float, but rank 0 sent 1 int at @B") {
    if (rank == 0) return B(lad_send(comm, &rank, 1));
    return A(lad_recv(comm, floats, 0, .partial = true));
}

WRONG(wrong_type_in_large_message, BY_CHECK, 1, LAD_ERR_TYPE,
      "@A: lad_recv on rank 1: 'many_floats' expects 100000 float, but rank 0 sent 100000 int at @B") {
    static int many_ints[100000];
    static float many_floats[100000];
    if (rank == 0) return B(lad_send(comm, many_ints, 1));
    return A(lad_recv(comm, many_floats, 0));
}

WRONG(numbers_into_object, BY_CHECK, 1, LAD_ERR_TYPE,
      "@A: lad_recv on rank 1: 'lad_object(&item)' expects an object, but rank 0 sent 100 int at @B") {
    id_first item = {0};
    if (rank == 0) return B(lad_send(comm, ints, 1));
    return A(lad_recv(comm, lad_object(&item), 0));
}

WRONG(wrong_type_from_background_send, BY_CHECK, 1, LAD_ERR_TYPE,
      "@A: lad_recv on rank 1: 'floats' expects 100 float, but rank 0 sent 100 int at @B") {
    if (rank == 1) return A(lad_recv(comm, floats, 0));
    CHECK_OK(B(lad_send(comm, ints, 1, .async = &pending)));
    return lad_wait(&pending);
}

WRONG(wrong_type_in_exchange, BY_CHECK, ALL_RANKS, LAD_ERR_TYPE,
      "@A: lad_sendrecv on rank @R: 'floats' expects 100 float, but rank * sent 100 int at @A") {
    return A(lad_sendrecv(comm, ints, 1 - rank, floats, 1 - rank));
}

WRONG(too_long, BY_CHECK, 1, LAD_ERR_TRUNCATE,
      "@A: lad_recv on rank 1: 'most' holds 99 int, but rank 0 sent 100 int (sent at @B)") {
    int most[99];
    if (rank == 0) return B(lad_send(comm, ints, 1));
    return A(lad_recv(comm, most, 0));
}

WRONG(too_long_in_background, BY_CHECK, 1, LAD_ERR_TRUNCATE,
      "@A: lad_recv on rank 1: 'most' holds 99 int, but rank 0 sent 100 int (sent at @B)") {
    int most[99];
    if (rank == 0) return B(lad_send(comm, ints, 1));
    CHECK_OK(A(lad_recv(comm, most, 0, .async = &pending)));
    return lad_wait(&pending);
}

WRONG(too_short, BY_CHECK, 1, LAD_ERR_SIZE,
      "@A: lad_recv on rank 1: 'ints' holds 100 int, but rank 0 sent 1 int; pass .partial = true to accept less "
      "(sent at @B)") {
    if (rank == 0) return B(lad_send(comm, &rank, 1));
    return A(lad_recv(comm, ints, 0));
}

/// For one rank, with LADING_TIMEOUT=0.3 on the real clock. The hangs of several ranks are in hangs.c.
WRONG_ALONE(receive_from_oneself, BY_CHECK, 0, LAD_ERR_TIMEOUT,
            "@A: lad_recv on rank 0: after 0.3 s, still waiting for tag 0 from rank 0") {
    return A(lad_recv(comm, ints, 0));
}
