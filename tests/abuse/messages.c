/* Scenarios of sends, receives and groups. */
#include "scene.h"

SCENARIO(exchanging_into_a_vector) { return lad_sendrecv(s->comm, column(s), s->next, into_vector(s, 1), s->prev); }

SCENARIO(exchanging_views) { return lad_sendrecv(s->comm, column(s), s->next, into_cells(s), s->prev); }

SCENARIO(exchanging_picks) {
    return lad_sendrecv(s->comm, lad_pick(numbers, column(s)), s->next, lad_pick(into_cells(s), column(s)), s->prev,
                        .partial = true);
}

SCENARIO(exchanging_structs) {
    lad_vec(item) got = {0};
    lad_err err = lad_sendrecv(s->comm, lad_span(items, s->n), s->next, &got, s->prev);
    EXPECT(s, got.len == (err ? 0 : (size_t)s->n));
    THEN(err, lad_copy(lad_fields(&got, number), into_vector(s, 1)));
    lad_vec_free(&got);
    return err;
}

SCENARIO(replacing) {
    s->in_steps = true;
    const lad_err err = lad_copy(column(s), into_cells(s));
    return err ? err : lad_sendrecv(s->comm, into_cells(s), s->next, into_cells(s), s->prev);
}

static lad_err send_and_then(scene *s, lad_err (*receive)(scene *)) {
    int spare[MOST_N];
    lad_group group = {0};
    lad_err err = lad_send(s->comm, column(s), s->next, .async = &group);
    EXPECT(s, lad_pending(&group) == !err && !group.state == !!err);
    if (err) return err;
    err = receive(s);
    if (err) { // the message may still be there
        bool arrived;
        relent(s);
        EXPECT(s, lad_try_recv(s->comm, lad_span(spare, s->n), s->prev, &arrived) == LAD_OK);
    }
    EXPECT(s, lad_wait(&group) == LAD_OK && !group.state);
    return err;
}

static lad_err receive(scene *s) { return lad_recv(s->comm, into_cells(s), s->prev); }

static lad_err probe_and_receive(scene *s) {
    lad_status status;
    const lad_err err = lad_probe(s->comm, s->prev, &status);
    EXPECT(s, err || lad_status_count(&status, lad_type_of(int)) == (size_t)s->n);
    return err ? err : lad_recv(s->comm, into_vector(s, 1), s->prev);
}

static lad_err poll_for_it(scene *s) {
    lad_err err = LAD_OK;
    for (bool arrived = false; !arrived && !err;) err = lad_try_recv(s->comm, into_vector(s, 1), s->prev, &arrived);
    return err;
}

SCENARIO(receiving) { return send_and_then(s, receive); }
SCENARIO(probing) { return send_and_then(s, probe_and_receive); }
SCENARIO(polling) { return send_and_then(s, poll_for_it); }

/// Enough operations for the group to grow. A failure must leave those before it able to complete.
SCENARIO(a_growing_group) {
    lad_group group = {0};
    lad_status status;
    lad_err err = LAD_OK;
    int posted = 0;
    s->in_steps = true;
    for (; posted < 10 && !err; posted += !err) {
        const lad_axis rows = lad_range(posted * s->n / 10, (posted + 1) * s->n / 10);
        err = lad_sendrecv(s->comm, lad_slice(column(s), rows), s->next, lad_slice(into_cells(s), rows), s->prev,
                           .async = &group);
    }
    for (; lad_wait_any(&group, &status); posted--) THEN(err, status.error);
    EXPECT(s, !posted && !group.state);
    return err;
}

SCENARIO(cancelling) {
    int never[MOST_N][2];
    lad_group group = {0};
    lad_status status = {0};
    const lad_err err = lad_recv(s->comm, lad_slice(never, lad_range(0, s->n), 0), s->prev, .tag = 99, .async = &group);
    EXPECT(s, lad_cancel(&group) == LAD_OK && lad_wait_any(&group, &status) == !err);
    EXPECT(s, status.error == (err ? LAD_OK : LAD_ERR_CANCELLED) && !group.state);
    return err;
}

/// Wording an error must not lose memory either.
SCENARIO(a_message_that_is_too_long) {
    item few[LEAST_N - 1];
    const lad_err err = lad_sendrecv(s->comm, lad_span(items, s->n), s->next, few, s->prev, .partial = true);
    EXPECT(s, err != LAD_OK);
    return err == LAD_ERR_TRUNCATE ? LAD_OK : err;
}
