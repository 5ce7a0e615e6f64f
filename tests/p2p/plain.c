/* Lading at one end of a message and plain MPI, with datatypes of its own, at the other. */
#include "ring.h"

/// The same data as each side names it.
typedef struct {
    lad_buf view;
    void *data;
    int count;
    MPI_Datatype type;
} names;

/// Lading sends `view` into (data, count, type), or receives it from there.
static void exchange(names n, bool lading_sends, bool background) {
    MPI_Request request;
    lad_group *group = background ? &sends : NULL;
    if (lading_sends) {
        MPI_Irecv(n.data, n.count, n.type, prev, 2, comm, &request);
        CHECK_OK(lad_send(comm, n.view, next, .tag = 2, .async = group, .plain = true));
    } else {
        MPI_Isend(n.data, n.count, n.type, next, 2, comm, &request);
        CHECK_OK(lad_recv(comm, n.view, prev, .tag = 2, .async = group));
    }
    CHECK_OK(lad_wait(&sends));
    MPI_Status status;
    int count = n.count;
    CHECK(MPI_Wait(&request, &status) == MPI_SUCCESS);
    if (lading_sends) MPI_Get_count(&status, n.type, &count);
    CHECK(count == n.count);
}

/// Sends `original` to MPI's side and from there into `copy`, which then holds the data of the rank two back.
static void round_trip(lad_buf original, void *data, int count, MPI_Datatype type, lad_buf copy, bool background) {
    exchange((names){original, data, count, type}, true, background);
    exchange((names){copy, data, count, type}, false, background);
}

static int two_back(void) { return (prev + size - 1) % size; }

static MPI_Datatype struct_type(int n, const MPI_Aint *offsets, const MPI_Datatype *types, size_t extent) {
    MPI_Datatype fields, type;
    MPI_Type_create_struct(n, (const int[]){1, 1, 1}, offsets, types, &fields);
    MPI_Type_create_resized(fields, 0, (MPI_Aint)extent, &type);
    MPI_Type_commit(&type);
    MPI_Type_free(&fields);
    return type;
}

TEST(numbers_into_a_vector) {
    int mine[40], theirs[40];
    lad_vec(int) copy = {0};
    fill(mine, 40, rank);
    round_trip(lad_buf_of(mine), theirs, 40, MPI_INT, lad_buf_of(&copy), false);
    CHECK(counts_up(theirs, 40, prev) && copy.len == 40 && counts_up(copy.data, 40, two_back()));
    lad_vec_free(&copy);
}

TEST(reversed_text) {
    char word[] = {'l', 'e', 'v', 'e', 'r'}, theirs[5], copy[5];
    round_trip(lad_slice(word, lad_step(4, -1, -1)), theirs, 5, MPI_CHAR, lad_slice(copy, lad_step(4, -1, -1)), false);
    CHECK(memcmp(theirs, "revel", 5) == 0 && memcmp(copy, "lever", 5) == 0);
}

enum { MOST = 6000 };

TEST(columns) {
    static int grid[MOST][3], theirs[MOST][2];
    for (int n = 6; n <= MOST; n *= 1000) {
        MPI_Datatype column;
        MPI_Type_vector(n, 1, 2, MPI_INT, &column);
        MPI_Type_commit(&column);
        for (int i = 0; i < n; i++) grid[i][0] = rank + i, grid[i][1] = grid[i][2] = theirs[i][0] = -1;
        round_trip(lad_slice(grid, lad_range(0, n), 0), theirs, 1, column, lad_slice(grid, lad_range(0, n), 2), n > 6);
        for (int i = 0; i < n; i++) CHECK(theirs[i][0] == prev + i && grid[i][1] == -1 && grid[i][2] == two_back() + i);
        MPI_Type_free(&column);
    }
}

TEST(long_doubles_between_chars) {
    static padded mine[MOST], theirs[MOST], copy[MOST];
    MPI_Datatype type = struct_type(3, (const MPI_Aint[]){0, offsetof(padded, value), offsetof(padded, after)},
                                    (const MPI_Datatype[]){MPI_CHAR, MPI_LONG_DOUBLE, MPI_CHAR}, sizeof(padded));
    for (int n = 6; n <= MOST; n *= 1000) {
        for (int i = 0; i < n; i++) mine[i] = (padded){'<', rank + i / 8.0L + n, '>'};
        round_trip(lad_span(mine, n), theirs, n, type, lad_span(copy, n), n == 6);
        for (int i = 0; i < n; i++) {
            CHECK(theirs[i].before == '<' && theirs[i].value == prev + i / 8.0L + n && theirs[i].after == '>');
            CHECK(copy[i].before == '<' && copy[i].value == two_back() + i / 8.0L + n && copy[i].after == '>');
        }
    }
    MPI_Type_free(&type);
}

TEST(complex_numbers_after_bytes) {
    const phasor mine[] = {{-1, rank}, {2, 3 * (double complex)I}};
    phasor theirs[2];
    lad_vec(phasor) copy = {0};
    MPI_Datatype type = struct_type(2, (const MPI_Aint[]){0, offsetof(phasor, value)},
                                    (const MPI_Datatype[]){MPI_INT8_T, MPI_C_DOUBLE_COMPLEX}, sizeof(phasor));
    round_trip(lad_buf_of(mine), theirs, 2, type, lad_buf_of(&copy), false);
    CHECK(theirs[0].sign == -1 && theirs[0].value == prev && theirs[1].sign == 2 && theirs[1].value == mine[1].value);
    CHECK(copy.len == 2 && copy.data[0].value == two_back() && copy.data[1].value == mine[1].value);
    lad_vec_free(&copy);
    MPI_Type_free(&type);
}

TEST(absolute_addresses) {
    static int count;
    double weight = 0;
    MPI_Aint addresses[2];
    MPI_Get_address(&count, &addresses[0]);
    MPI_Get_address(&weight, &addresses[1]);
    MPI_Datatype type = struct_type(2, addresses, (const MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, 1);
    const lad_buf values[] = {lad_value(rank + 1), lad_value(0.25)};
    exchange((names){lad_join(values, 2), MPI_BOTTOM, 1, type}, true, false);
    CHECK(count == prev + 1 && weight == 0.25);

    const lad_type *decoded = NULL;
    struct {
        int count;
        double weight;
    } theirs = {0};
    MPI_Datatype relative = struct_type(2, (const MPI_Aint[]){0, (char *)&theirs.weight - (char *)&theirs},
                                        (const MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, sizeof theirs);
    CHECK_OK(lad_type_from_mpi(type, &decoded));
    exchange((names){lad_raw(MPI_BOTTOM, 1, decoded), &theirs, 1, relative}, true, true);
    CHECK(theirs.count == two_back() + 1 && theirs.weight == 0.25);
    theirs.count = -rank;
    theirs.weight = 8;
    exchange((names){lad_raw(MPI_BOTTOM, 1, decoded), &theirs, 1, relative}, false, false);
    CHECK(count == -prev && weight == 8);
    lad_type_free(&decoded);
    MPI_Type_free(&relative);
    MPI_Type_free(&type);
}
