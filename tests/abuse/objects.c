/* Scenarios of objects, with and without MPI. */
#include "scene.h"

#include <string.h>

typedef struct parcel {
    const char *label;
    lad_vec(int) contents;
    size_t n;
    item *extras;
    struct parcel *next;
} parcel;
LAD_STRUCT(parcel, LAD_TEXT(label), contents, n, LAD_COUNTED(extras, n), LAD_REF(next));

enum { MOST_PARCELS = 2 + MOST_N / 25 }; // enough for the tables of references to grow

static int count_parcels(const scene *s) { return 2 + s->n / 25; }

/// A ring whose first parcel holds the numbers.
static void make_ring(const scene *s, parcel *ring) {
    const int n = count_parcels(s);
    for (int i = 0; i < n; i++) ring[i] = (parcel){"fragile", {0}, 2, &items[i], &ring[(i + 1) % n]};
    ring->contents = (lad_vec(int)){numbers, (size_t)s->n, (size_t)s->n};
}

static void check_ring(scene *s, const parcel *first) {
    const parcel *p = first;
    EXPECT(s, p->contents.len == (size_t)s->n && memcmp(p->contents.data, numbers, p->contents.len * sizeof(int)) == 0);
    for (int i = 0; i < count_parcels(s) && !s->mistake; i++, p = p->next)
        EXPECT(s, p->next && strcmp(p->label, "fragile") == 0 && p->n == 2 && p->extras[1].number == i + 1);
    EXPECT(s, p == first);
}

/// Checks what was read, which a failure must have left empty, and drops it. A failed drop must leave it whole.
static lad_err check_and_drop(scene *s, parcel *got, lad_err err) {
    if (err) {
        EXPECT(s, !got->label && !got->contents.data && !got->n && !got->extras && !got->next);
        return err;
    }
    check_ring(s, got);
    err = lad_drop(got);
    if (err) {
        relent(s);
        check_ring(s, got);
        EXPECT(s, lad_drop(got) == LAD_OK);
    }
    return err;
}

static lad_err encode_and_decode(scene *s, lad_object_format format) {
    parcel ring[MOST_PARCELS], got = {0};
    lad_vec(char) bytes = {0};
    make_ring(s, ring);
    lad_err err = lad_encode(lad_object(lad_span(ring, 1), .format = format), &bytes);
    EXPECT(s, !err == (bytes.len > 0));
    THEN(err, lad_decode(&bytes, lad_object(lad_span(&got, 1))));
    lad_vec_free(&bytes);
    return check_and_drop(s, &got, err);
}

LOCAL_SCENARIO(binary_objects) { return encode_and_decode(s, LAD_BINARY); }

LOCAL_SCENARIO(json_objects) { return encode_and_decode(s, HAVE_JSON ? LAD_JSON : LAD_BINARY); }

LOCAL_SCENARIO(a_vector_as_an_object) {
    lad_vec(int) in = {numbers, (size_t)s->n, (size_t)s->n}, got = {0};
    char bytes[MOST_N * sizeof(int) + 64];
    size_t used = 0;
    lad_err err = lad_encode(lad_object(&in), bytes, .used = &used);
    THEN(err, lad_decode(lad_span(bytes, used), lad_object(&got)));
    THEN(err, lad_copy(&got, into_cells(s)));
    lad_vec_free(&got);
    return err;
}

SCENARIO(sending_an_object) {
    parcel ring[MOST_PARCELS], got = {0};
    make_ring(s, ring);
    return check_and_drop(
        s, &got, lad_sendrecv(s->comm, lad_object(lad_span(ring, 1)), s->next, lad_object(lad_span(&got, 1)), s->prev));
}

SCENARIO(broadcasting_an_object) {
    parcel ring[MOST_PARCELS], got = {0};
    make_ring(s, ring);
    const lad_err err = lad_bcast(s->comm, lad_object(lad_span(s->rank ? &got : ring, 1)));
    return s->rank ? check_and_drop(s, &got, err) : err;
}

SCENARIO(gathering_and_scattering_objects) {
    const parcel mine = {"mine", {numbers, (size_t)s->n, (size_t)s->n}, 0, NULL, NULL};
    parcel back = {0};
    lad_vec(parcel) all = {0};
    lad_err err = lad_allgather(s->comm, lad_object(&mine), lad_object(&all));
    EXPECT(s, all.len == (err ? 0 : (size_t)s->size));
    THEN(err, lad_scatter(s->comm, lad_object(&all), lad_object(&back)));
    THEN(err, lad_copy(&back.contents, into_cells(s)));
    relent(s);
    EXPECT(s, lad_drop(&all) == LAD_OK && lad_drop(&back) == LAD_OK);
    return err;
}
