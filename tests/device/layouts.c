/* Packing, unpacking and copying on a device give what they give on the host.
 * The option rounds=N sets the number of random layouts of each kind. */
#include "core/views.h"
#include "twin.h"

enum { MOST_MEMBERS = 12, SLACK = 32, MOST_ROOM = 1 << 18 };

static uint64_t seed;
static size_t round_number;

static void repeat(void (*body)(void), size_t rounds, char kind) {
    for (round_number = 0; round_number < rounds; round_number++) {
        seed = (uint64_t)round_number << 8 | (unsigned char)kind;
        check_context("round %zu", round_number);
        body();
    }
}

/// A case whose body runs this many times. The first letter of its name sets its seeds apart.
#define TEST_ROUNDS(name, rounds)                \
    static void name(void);                      \
    TEST(name) { repeat(name, rounds, *#name); } \
    static void name(void)

static size_t usual_rounds(void) { return test_number("rounds", 100); }

static lad_device_queue draw_queue(void) {
    const int device = draw(&seed, 4) ? 0 : gpu_devices - 1;
    return gpu_queue(device, (int)draw(&seed, GPU_STREAMS));
}

static lad_device_queue draw_place(void) { return draw(&seed, 4) ? draw_queue() : ON_HOST; }

/// Mostly 0, so that wide words have a chance.
static size_t draw_shift(void) { return draw(&seed, 3) ? 0 : draw(&seed, SLACK); }

/// A buffer on both sides, and the memory that it lies in.
typedef struct {
    lad_buf on[2];
    bool writable;
    size_t ntwins;
    twin twins[2 * MOST_MEMBERS];
} sample;

static const twin *add_twin(sample *s, lad_device_queue queue, size_t size) {
    s->twins[s->ntwins] = twin_make(queue, size, &seed);
    return &s->twins[s->ntwins++];
}

static bool agrees(const sample *s) {
    bool same = true;
    for (size_t i = 0; i < s->ntwins; i++) same &= twin_agrees(&s->twins[i]);
    return same;
}

static void free_sample(const sample *s) {
    for (size_t i = 0; i < s->ntwins; i++) twin_free(&s->twins[i]);
}

/// Random bytes may be no portable long double, so then both sides may refuse them.
static void check_whole(const sample *s, lad_device_queue place, bool unpack, bool portable) {
    const size_t size = lad_packed_size(s->on[MODEL], .portable = portable), shift = draw_shift();
    const twin packed = twin_make(place, size + SLACK, &seed);
    lad_err err[2];
    for (side k = MODEL; k <= SUBJECT; k++) {
        const lad_buf bytes = marked(&packed, k, lad_bytes(packed.at[k] + shift, size));
        err[k] = unpack ? lad_unpack(bytes, s->on[k], .portable = portable)
                        : lad_pack(s->on[k], bytes, .portable = portable);
    }
    CHECK(err[MODEL] == LAD_OK || (portable && unpack && err[MODEL] == LAD_ERR_RANGE));
    CHECK_FAILS(err[SUBJECT], err[MODEL], "");
    CHECK(twin_agrees(&packed) && agrees(s));
    twin_free(&packed);
}

static void check_range(const sample *s, size_t offset, size_t size, bool unpack) {
    const twin packed = twin_make(ON_HOST, size + SLACK, &seed);
    for (side k = MODEL; k <= SUBJECT; k++)
        CHECK_OK(unpack ? lad_unpack_range(s->on[k], offset, size, packed.at[k])
                        : lad_pack_range(s->on[k], offset, size, packed.at[k]));
    CHECK(twin_agrees(&packed) && agrees(s));
    twin_free(&packed);
}

static void check_and_free(const sample *s) {
    const size_t size = lad_packed_size(s->on[MODEL]);
    for (int unpack = 0; unpack <= s->writable; unpack++) {
        check_whole(s, s->twins->queue, unpack, false);
        check_whole(s, draw_place(), unpack, draw(&seed, 3) == 0);
        const size_t mask = draw(&seed, 2) ? SIZE_MAX : ~(size_t)15, offset = draw(&seed, size) & mask;
        check_range(s, offset, draw(&seed, size - offset + 1) & mask, unpack);
    }
    free_sample(s);
}

/// A view's span leaves out the rows that are not picked, but those must be on the device too.
static size_t margin_of(const view *v) {
    return v->index_type ? v->rows * (size_t)labs(v->strides[v->pick_axis]) / SLACK * SLACK + SLACK : 0;
}

static size_t room_for(const view *v) { return v->span + 2 * margin_of(v) + SLACK; }

static void draw_small_view(view *v, bool may_repeat) {
    do draw_view(&seed, v, may_repeat);
    while (room_for(v) > MOST_ROOM);
}

/// Puts a view at a place in a twin, and every other time its index list on the twin's device.
static void place_view(sample *s, const twin *t, size_t shift, const view *v, lad_buf *model, lad_buf *subject) {
    shift += margin_of(v);
    *model = view_at(v, t->at[MODEL] + shift);
    *subject = marked(t, SUBJECT, view_at(v, t->at[SUBJECT] + shift));
    if (!v->index_type || v->index_type->size > 8 || t->queue.device == LAD_HOST || draw(&seed, 2)) return;
    const twin *list = add_twin(s, t->queue, sizeof v->index_memory);
    memcpy(list->at[MODEL], v->index_memory, list->size);
    twin_publish(list);
    subject->pick.data = list->at[SUBJECT]; // view_at knows only the host's
}

static void add_view(sample *s, lad_device_queue place, const view *v, lad_buf *model, lad_buf *subject) {
    place_view(s, add_twin(s, place, room_for(v)), draw_shift(), v, model, subject);
}

static view views[MOST_MEMBERS];

TEST_ROUNDS(view_alone, usual_rounds()) {
    draw_small_view(views, true);
    sample s = {.writable = !views->repeats};
    add_view(&s, draw_queue(), views, &s.on[MODEL], &s.on[SUBJECT]);
    check_and_free(&s);
}

/// Half of the joins are all in one queue; the rest are spread over the queues and the host.
TEST_ROUNDS(join_of_views, (usual_rounds() + 3) / 4) {
    const size_t n = 1 + draw(&seed, MOST_MEMBERS);
    const bool together = draw(&seed, 2);
    const lad_device_queue queue = draw_queue();
    lad_buf members[2][MOST_MEMBERS];
    sample s = {.writable = true};
    for (size_t i = 0; i < n; i++) {
        draw_small_view(&views[i], false);
        add_view(&s, together ? queue : draw_place(), &views[i], &members[MODEL][i], &members[SUBJECT][i]);
    }
    for (side k = MODEL; k <= SUBJECT; k++) s.on[k] = lad_join(members[k], n);
    check_and_free(&s);
}

TEST_ROUNDS(copy_between_views, usual_rounds()) {
    view *from = &views[0], *to = &views[1];
    draw_small_view(from, true);
    *to = *from;
    do redraw_layout(&seed, to, false);
    while (room_for(to) > MOST_ROOM);
    lad_buf source[2];
    sample s = {0};
    if (draw(&seed, 3)) {
        add_view(&s, draw_place(), from, &source[MODEL], &source[SUBJECT]);
        add_view(&s, draw_place(), to, &s.on[MODEL], &s.on[SUBJECT]);
    } else {
        const twin *shared = add_twin(&s, draw_queue(), room_for(from) + room_for(to));
        place_view(&s, shared, draw(&seed, SLACK), from, &source[MODEL], &source[SUBJECT]);
        place_view(&s, shared, draw_shift(), to, &s.on[MODEL], &s.on[SUBJECT]);
    }
    for (side k = MODEL; k <= SUBJECT; k++) CHECK_OK(lad_copy(source[k], s.on[k]));
    CHECK(agrees(&s));
    free_sample(&s);
}

/// A run-time type whose bytes lie apart, from 0 to *extent. Gaps are multiples of `grain`.
static const lad_type *draw_type(int depth, ptrdiff_t grain, ptrdiff_t *extent) {
    enum { MOST = 40, MOST_FIELDS = 6 };
    const lad_type *type = NULL, *inner = NULL, *children[MOST] = {0};
    if (!depth) {
        CHECK_OK(lad_type_opaque(*extent = grain * (1 + (ptrdiff_t)draw(&seed, 3)), &type));
        return type;
    }
    const size_t kind = draw(&seed, 3), n = 1 + draw(&seed, kind && depth == 1 ? MOST : MOST_FIELDS);
    const bool ragged = draw(&seed, 2), backwards = draw(&seed, 3) == 0;
    size_t lengths[MOST];
    ptrdiff_t displs[MOST], step = 0;
    *extent = 0;
    for (size_t i = 0; i < n; i++) {
        const size_t slot = backwards ? n - 1 - i : i;
        if (!i || !kind)
            children[slot] = inner = draw_type(kind ? depth - 1 : (int)draw(&seed, (size_t)depth), grain, &step);
        lengths[slot] = ragged ? 1 + draw(&seed, 2) : 1;
        displs[slot] = *extent;
        *extent += (ptrdiff_t)lengths[slot] * step + grain * (kind == 2 ? 1 : (ptrdiff_t)draw(&seed, 3));
    }
    const lad_type *tight = NULL;
    CHECK_OK(kind ? lad_type_hindexed((ptrdiff_t)n, lengths, displs, inner, &tight)
                  : lad_type_struct((ptrdiff_t)n, lengths, displs, children, &tight));
    CHECK_OK(lad_type_resized(tight, 0, *extent, &type));
    lad_type_free(&tight);
    for (size_t i = 0; i < n; i++) lad_type_free(&children[i]);
    return type;
}

TEST_ROUNDS(type_made_at_run_time, usual_rounds()) {
    ptrdiff_t extent;
    const int depth = 1 + (int)draw(&seed, 3);
    const lad_type *type = draw_type(depth, (ptrdiff_t)1 << draw(&seed, 5), &extent);
    const size_t count = 1 + draw(&seed, 4);
    const int last_and_first[] = {(int)count - 1, 0};
    const bool picks = count > 1 && draw(&seed, 2);
    sample s = {.writable = true};
    const twin *t = add_twin(&s, draw_queue(), count * (size_t)extent);
    for (side k = MODEL; k <= SUBJECT; k++) {
        const lad_buf items = lad_typed(marked(t, k, lad_bytes(t->at[k], t->size)), count, type);
        s.on[k] = picks ? lad_pick(items, last_and_first) : items;
    }
    check_and_free(&s);
    lad_type_free(&type);
}

TEST_ROUNDS(absolute_addresses, 1) {
    const lad_type *types[2] = {0};
    sample s = {.writable = true};
    const lad_device_queue queue = draw_queue();
    const twin *a = add_twin(&s, queue, 64), *b = add_twin(&s, queue, 64);
    for (side k = MODEL; k <= SUBJECT; k++) {
        const size_t lengths[] = {3, 5};
        const ptrdiff_t addresses[] = {(ptrdiff_t)(uintptr_t)b->at[k], (ptrdiff_t)(uintptr_t)a->at[k] + 8};
        CHECK_OK(lad_type_hindexed(2, lengths, addresses, &lad_builtin_int, &types[k]));
        s.on[k] = marked(a, k, lad_raw(NULL, 1, types[k]));
    }
    check_and_free(&s);
    for (side k = MODEL; k <= SUBJECT; k++) lad_type_free(&types[k]);
}

/// Sides around the tile's, in every word size and every order of three axes.
TEST_ROUNDS(permutation, 30) {
    static const lad_type *const words[] = {&lad_builtin_uchar, &lad_builtin_short, &lad_builtin_int,
                                            &lad_builtin_double, &lad_builtin_cdouble};
    static const ptrdiff_t orders[][3] = {{0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}, {0, 2, 1}};
    static const ptrdiff_t sides[] = {15, 16, 17, 31, 32, 33, 64, 70};
    const lad_type *word = words[round_number % 5];
    ptrdiff_t shape[3];
    for (size_t k = 0; k < 3; k++) shape[k] = sides[draw(&seed, sizeof sides / sizeof *sides)];
    shape[draw(&seed, 2)] = 1 + (ptrdiff_t)draw(&seed, 3);
    sample s = {.writable = true};
    const twin *t = add_twin(&s, draw_queue(), (size_t)(shape[0] * shape[1] * shape[2]) * word->size);
    for (side k = MODEL; k <= SUBJECT; k++)
        s.on[k] =
            marked(t, k, (lad_permute)((lad_array)(lad_raw(t->at[k], 1, word), 3, shape), 3, orders[round_number % 6]));
    check_and_free(&s);
}

/// Axes that overlap make 15 G elements of little memory. A range of them is packed from far past 2^32.
TEST_ROUNDS(long_word_numbers, 1) {
    const size_t shape[] = {70001, 70003, 3};
    const ptrdiff_t strides[] = {1, 3, 7};
    sample s = {0};
    const twin *t = add_twin(&s, draw_queue(), 300000);
    for (side k = MODEL; k <= SUBJECT; k++) s.on[k] = marked(t, k, lad_strided(t->at[k], 3, shape, strides));
    check_range(&s, ((size_t)1 << 32) - 1000, 5000, false);
    check_range(&s, shape[0] * shape[1] * shape[2] - 3001, 3001, false);
    free_sample(&s);
}

/// Contiguous data needs no kernel, but its two ends may be in different queues, or overlap.
TEST_ROUNDS(flat_copy, usual_rounds()) {
    enum { SIZE = 1000 };
    sample s = {0};
    const twin *from = add_twin(&s, draw_place(), SIZE + SLACK);
    const twin *to = draw(&seed, 3) ? add_twin(&s, draw_place(), SIZE + SLACK) : from;
    const size_t a = draw_shift(), b = draw(&seed, SLACK);
    for (side k = MODEL; k <= SUBJECT; k++)
        CHECK_OK(
            lad_copy(marked(from, k, lad_span(from->at[k] + a, SIZE)), marked(to, k, lad_span(to->at[k] + b, SIZE))));
    CHECK(agrees(&s));
    free_sample(&s);
}
