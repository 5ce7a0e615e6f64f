/* Every element type at every length, between Lading and plain MPI. Libraries cut a message into fragments, and their
 * faults hide in narrow bands of sizes. Rank 0 sends to rank 1. trials=0 takes every length; else it is a sample. */
#include "support/job.h"
#include "support/mixed.h"

#include <float.h>
#include <stdlib.h>

// clang-format off
#define PAIR(name, T, U) typedef struct { T first; U second; } name; LAD_STRUCT(name, first, second)
// clang-format on
PAIR(float_int, float, int);
PAIR(double_int, double, int);
PAIR(long_int, long, int);
PAIR(short_int, short, int);
PAIR(long_double_int, long double, int);
PAIR(double_long, double, long);
PAIR(short_char, short, char);
PAIR(complex_double, float complex, double);
PAIR(long_complex_int, long double complex, int);

typedef struct {
    double x[3];
    int64_t id;
    char kind;
} particle;
LAD_STRUCT(particle, x, id, kind);

enum { MOST_FIELDS = 3, FILLER = 0xEE, LONGEST = 136 << 10, ROOM = 8 * LONGEST };

typedef struct {
    const lad_type *type;
    MPI_Datatype fields[MOST_FIELDS]; ///< of a struct; or the number's own
    MPI_Datatype predefined;          ///< that stands for the struct, or 0
} element;

typedef enum { CONTIGUOUS, EVERY_OTHER, TWO_ROWS, LAYOUTS } layout;
typedef enum { SEND, SEND_ASYNC, SWAP_IN_PLACE, PLAN, BROADCAST, CALLS } call;

/// One element type, as this file needs it.
static struct {
    const lad_type *type;
    MPI_Datatype datatype;
    size_t size;
    unsigned char meaning[64]; ///< for each byte: 0 in a gap, 1 in a number, and 2 in a long double's padding
} e;

static unsigned char *numbers, *memory;

static void put_number(unsigned char *at, MPI_Datatype type, size_t bytes, uint64_t *seed) {
    const bool is_long = type == MPI_LONG_DOUBLE || type == MPI_C_LONG_DOUBLE_COMPLEX;
    for (size_t i = 0; i < bytes; i++) at[i] = (unsigned char)draw(seed, type == MPI_C_BOOL ? 2 : 0x7F);
    for (size_t i = 0; is_long && i < bytes; i += sizeof(long double))
        memcpy(at + i, &(long double){(long double)draw(seed, 1000000) / 3}, sizeof(long double));
}

static void take_field(MPI_Datatype type, size_t offset, size_t bytes) {
    const bool has_padding = LDBL_MANT_DIG == 64 && (type == MPI_LONG_DOUBLE || type == MPI_C_LONG_DOUBLE_COMPLEX);
    uint64_t seed = offset;
    for (size_t i = 0; i < bytes; i++) e.meaning[offset + i] = has_padding && i % sizeof(long double) >= 10 ? 2 : 1;
    for (size_t i = 0; i <= LONGEST / e.size + 1; i++)
        put_number(numbers + i * e.type->size + offset, type, bytes, &seed);
}

static void take_element(const element *from) {
    lad_type_details details;
    CHECK_OK(lad_type_info(from->type, &details));
    e.type = from->type;
    e.size = details.size;
    memset(e.meaning, 0, sizeof e.meaning);
    if (!details.nfields) take_field(from->fields[0], 0, e.size);
    int lengths[MOST_FIELDS];
    MPI_Aint offsets[MOST_FIELDS];
    for (size_t i = 0; i < details.nfields; i++) {
        const lad_field *field = &details.fields[i];
        lengths[i] = (int)(field->size / field->type->size);
        offsets[i] = (MPI_Aint)field->offset;
        take_field(from->fields[i], field->offset, field->size);
    }
    e.datatype = details.nfields ? from->predefined : from->fields[0];
    if (e.datatype) return;
    MPI_Datatype fields;
    MPI_Type_create_struct((int)details.nfields, lengths, offsets, from->fields, &fields);
    MPI_Type_create_resized(fields, 0, (MPI_Aint)e.type->size, &e.datatype);
    MPI_Type_commit(&e.datatype);
    MPI_Type_free(&fields);
}

/// One rank's part in a trial: `rows` of `length` elements, with one element's room between them.
typedef struct {
    bool plain;
    size_t rows, length;
} side;

static side side_of(bool plain, layout how, size_t n) {
    if (how == EVERY_OTHER) return (side){plain, n, 1};
    return how == TWO_ROWS && n % 2 == 0 ? (side){plain, 2, n / 2} : (side){plain, 1, n};
}

/// Each rank's numbers start at another place in the list.
static const unsigned char *row_from(int sender, side s, size_t row) {
    return numbers + ((size_t)sender + row * s.length) * e.type->size;
}

static void lay_out(side s, bool with_numbers) {
    const size_t extent = e.type->size;
    memset(memory, FILLER, s.rows * (s.length + 1) * extent);
    for (size_t row = 0; with_numbers && row < s.rows; row++)
        for (size_t i = 0; i < s.length * extent; i += extent)
            for (size_t k = 0; k < extent; k++)
                if (e.meaning[k]) memory[row * (s.length + 1) * extent + i + k] = row_from(rank, s, row)[i + k];
}

static bool has_arrived(side s) {
    const size_t extent = e.type->size;
    bool right = true;
    for (size_t row = 0; row < s.rows; row++) {
        const unsigned char *got = memory + row * (s.length + 1) * extent, *sent = row_from(!rank, s, row);
        for (size_t i = 0; i < s.length; i++, got += extent, sent += extent)
            for (size_t k = 0; k < extent; k++)
                right &= e.meaning[k] == 2 || got[k] == (e.meaning[k] ? sent[k] : FILLER);
        for (size_t k = 0; k < extent; k++) right &= got[k] == FILLER;
    }
    return right;
}

static bool by_mpi(side s, call what) {
    MPI_Datatype type = e.datatype;
    if (s.rows > 1) MPI_Type_vector((int)s.rows, (int)s.length, (int)s.length + 1, e.datatype, &type);
    if (s.rows > 1) MPI_Type_commit(&type);
    const int count = s.rows > 1 ? 1 : (int)s.length;
    int code;
    // Not MPI_Sendrecv_replace, which packs, and so has the faults that a struct datatype is to show.
    if (what == SWAP_IN_PLACE)
        code = MPI_Sendrecv(memcpy(memory + ROOM, memory, s.rows * (s.length + 1) * e.type->size), count, type, !rank,
                            0, memory, count, type, !rank, 0, comm, MPI_STATUS_IGNORE);
    else
        code = rank ? MPI_Recv(memory, count, type, 0, 0, comm, MPI_STATUS_IGNORE)
                    : MPI_Send(memory, count, type, 1, 0, comm);
    if (s.rows > 1) MPI_Type_free(&type);
    return code == MPI_SUCCESS;
}

static bool by_lading(side s, call what, bool plain) {
    lad_buf all = (lad_array)(lad_raw(memory, 1, e.type), 2, (ptrdiff_t[]){(ptrdiff_t)s.rows, (ptrdiff_t)s.length + 1});
    const lad_buf b = lad_slice(all, LAD_ALL, lad_range(0, s.length));
    if (what == BROADCAST) return !lad_bcast(comm, b);
    if (what == SWAP_IN_PLACE) return !lad_sendrecv(comm, b, !rank, b, !rank, .plain = plain);
    lad_group group = {0}, *async = what == SEND_ASYNC ? &group : NULL;
    lad_plan plan = {0}, *planned = what == PLAN ? &plan : NULL;
    lad_err err = rank ? lad_recv(comm, b, 0, .async = async, .plan = planned)
                       : lad_send(comm, b, 1, .async = async, .plan = planned, .plain = plain);
    if (planned) err |= lad_commit(comm, &plan) || lad_execute(&plan);
    return !(err | lad_wait(&group) | lad_plan_free(&plan));
}

enum { PAIRINGS = 3, WAYS = PAIRINGS * CALLS * LAYOUTS * LAYOUTS };

/// Returns false on both ranks if it failed on either.
static bool exchange(side s, call what, bool plain_peer) {
    lay_out(s, !rank || what == SWAP_IN_PLACE);
    bool right = s.plain ? by_mpi(s, what) : by_lading(s, what, plain_peer);
    if (right && (rank || what == SWAP_IN_PLACE)) right = has_arrived(s);
    MPI_Allreduce(MPI_IN_PLACE, &right, 1, MPI_C_BOOL, MPI_LAND, comm);
    return right;
}

/// LADING_TRANSFER=pack is the user's word that every receiver is Lading.
static bool spares_plain_receivers(void) {
    const char *route = getenv("LADING_TRANSFER"); // NOLINT(concurrency-mt-unsafe): there is one thread
    return LAD_FAMILY_ == LAD_FAMILY_OPEN_MPI_ || !route || strcmp(route, "pack") != 0;
}

static bool try_one(size_t way, size_t n) {
    static const char *const calls[] = {"send", "send .async", "sendrecv in place", "plan", "bcast"};
    static const char *const pairings[] = {"MPI to Lading", "Lading to MPI", "Lading to Lading"};
    const size_t pairing = way % PAIRINGS, layouts = way / PAIRINGS / CALLS;
    const call what = (call)(way / PAIRINGS % CALLS);
    if (pairing < 2 && what >= PLAN) return true;
    const side s = side_of(pairing == (size_t)rank, (layout)(rank ? layouts % LAYOUTS : layouts / LAYOUTS), n);
    const bool plain_receiver = pairing == 1 || (pairing == 0 && what == SWAP_IN_PLACE);
    if (plain_receiver && !spares_plain_receivers()) return true;
    check_context("%zu %s (%zu bytes), %s, %s, layouts %zu and %zu", n, lad_type_name(e.type), n * e.size, calls[what],
                  pairings[pairing], layouts / LAYOUTS, layouts % LAYOUTS);
    // A plain receive that fails on a plain send too is beyond Lading's help.
    return CHECK(exchange(s, what, pairing < 2) ||
                 (plain_receiver && !exchange((side){true, s.rows, s.length}, what, true)));
}

/// Fragments hold a power of two, or a little less or more.
static bool is_near_boundary(size_t bytes) {
    for (size_t boundary = 1 << 10; boundary <= LONGEST; boundary *= 2)
        if (bytes + 192 >= boundary && bytes <= boundary + 128) return true;
    return false;
}

static void sweep(void) {
    const size_t trials = test_number("trials", 120), most = LONGEST / e.size;
    uint64_t seed = test_number("seed", 1) + e.size;
    for (size_t i = 0; i < trials; i++) {
        size_t n;
        do n = 1 + draw(&seed, most >> draw(&seed, 6));
        while (i % 4 && !is_near_boundary(n * e.size));
        try_one(draw(&seed, WAYS), n);
    }
    // Near a boundary every way takes every length, or for short elements every 8 bytes. Elsewhere they take turns.
    const size_t step = e.size < 8 ? 8 / e.size : 1;
    for (size_t way = 0; !trials && way < WAYS; way++) {
        for (size_t n = 1; n <= most; n++) {
            const size_t turns = is_near_boundary(n * e.size) ? step : n * e.size <= 20 << 10 ? WAYS : 16 * step * WAYS;
            if (n % turns == way % turns && !try_one(way, n)) break;
        }
    }
}

TEST(every_type_and_length) {
    const element elements[] = {
        {lad_type_of(char), {MPI_CHAR}, 0},
        {lad_type_of(bool), {MPI_C_BOOL}, 0},
        {lad_type_of(lad_byte), {MPI_BYTE}, 0},
        {lad_type_of(short), {MPI_SHORT}, 0},
        {lad_type_of(unsigned), {MPI_UNSIGNED}, 0},
        {lad_type_of(long), {MPI_LONG}, 0},
        {lad_type_of(float), {MPI_FLOAT}, 0},
        {lad_type_of(double), {MPI_DOUBLE}, 0},
        {lad_type_of(long double), {MPI_LONG_DOUBLE}, 0},
        {lad_type_of(float complex), {MPI_C_FLOAT_COMPLEX}, 0},
        {lad_type_of(double complex), {MPI_C_DOUBLE_COMPLEX}, 0},
        {lad_type_of(long double complex), {MPI_C_LONG_DOUBLE_COMPLEX}, 0},
        {lad_type_of(float_int), {MPI_FLOAT, MPI_INT}, MPI_FLOAT_INT},
        {lad_type_of(double_int), {MPI_DOUBLE, MPI_INT}, MPI_DOUBLE_INT},
        {lad_type_of(long_int), {MPI_LONG, MPI_INT}, MPI_LONG_INT},
        {lad_type_of(short_int), {MPI_SHORT, MPI_INT}, MPI_SHORT_INT},
        {lad_type_of(long_double_int), {MPI_LONG_DOUBLE, MPI_INT}, MPI_LONG_DOUBLE_INT},
        {lad_type_of(double_long), {MPI_DOUBLE, MPI_LONG}, 0},
        {lad_type_of(short_char), {MPI_SHORT, MPI_CHAR}, 0},
        {lad_type_of(complex_double), {MPI_C_FLOAT_COMPLEX, MPI_DOUBLE}, 0},
        {lad_type_of(long_complex_int), {MPI_C_LONG_DOUBLE_COMPLEX, MPI_INT}, 0},
        {lad_type_of(particle), {MPI_DOUBLE, MPI_INT64_T, MPI_CHAR}, 0},
        {lad_type_of(padded), {MPI_CHAR, MPI_LONG_DOUBLE, MPI_CHAR}, 0},
        {lad_type_of(phasor), {MPI_INT8_T, MPI_C_DOUBLE_COMPLEX}, 0},
    };
    numbers = malloc(ROOM);
    memory = malloc(2 * (size_t)ROOM);
    for (const element *next = elements; next < elements + sizeof elements / sizeof *elements; next++) {
        if (!strstr(lad_type_name(next->type), test_option("type", ""))) continue;
        take_element(next);
        sweep();
        if (next->fields[1] && !next->predefined) MPI_Type_free(&e.datatype);
    }
    free(numbers);
    free(memory);
}
