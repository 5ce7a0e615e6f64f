#include "bridge/faults.h"

#include <pthread.h>
#include <string.h>

bool lad_packs_plainly, lad_misplaces_complex;

/// Packs one item of a new datatype, and frees that. *size gives the room, and receives the bytes used.
static lad_err pack_once(const void *data, MPI_Datatype *type, void *packed, int *size) {
    const int room = *size;
    *size = 0;
    lad_err err = LAD_MPI(MPI_Type_commit(type));
    if (!err) err = LAD_MPI(MPI_Pack(data, 1, *type, packed, room, size, lad_library.self));
    MPI_Type_free(type);
    return err;
}

static lad_err probe_complex(void) {
    static const double numbers[9] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    double packed[32] = {0};
    int size = sizeof packed;
    MPI_Datatype type;
    LAD_TRY_MPI(MPI_Type_create_hvector(3, 1, 3 * sizeof(double), MPI_C_DOUBLE_COMPLEX, &type));
    LAD_TRY(pack_once(numbers, &type, packed, &size));
    lad_misplaces_complex = size == 6 * sizeof(double) && packed[4] != numbers[6];
    return LAD_OK;
}

static lad_err probe_packing(void) {
    static const struct sample {
        char c;
        double d;
        short s;
    } sample = {'L', 0.1, 0x1234};
    char ours[sizeof sample.c + sizeof sample.d + sizeof sample.s], theirs[256];
    memcpy(ours, &sample.c, sizeof sample.c);
    memcpy(ours + sizeof sample.c, &sample.d, sizeof sample.d);
    memcpy(ours + sizeof sample.c + sizeof sample.d, &sample.s, sizeof sample.s);

    MPI_Datatype type;
    int size = sizeof theirs;
    LAD_TRY_MPI(MPI_Type_create_struct(3, (const int[]){1, 1, 1},
                                       (const MPI_Aint[]){0, offsetof(struct sample, d), offsetof(struct sample, s)},
                                       (const MPI_Datatype[]){MPI_CHAR, MPI_DOUBLE, MPI_SHORT}, &type));
    LAD_TRY(pack_once(&sample, &type, theirs, &size));
    lad_packs_plainly = size == sizeof ours && memcmp(ours, theirs, sizeof ours) == 0;
    return LAD_OK;
}

/// MPICH does from version 4.3. Trying it out would need a failure that no build of MPI lets pass.
static bool hides_errors(void) {
    int major, minor;
    MPI_Get_version(&major, &minor);
    return LAD_MAY_HIDE_ERRORS && (major > 4 || (major == 4 && minor >= 1));
}

lad_err lad_faults_probe(void) {
    lad_library.hides_errors = hides_errors();
    LAD_TRY(probe_packing());
    return probe_complex();
}

/// The communicator has one rank, which is its own neighbour four times.
static lad_err try_neighbors(MPI_Comm comm, bool background, lad_pairing *out) {
    const int sent[4] = {0, 1, 2, 3}, counts[4] = {1, 1, 1, 1};
    const MPI_Aint offsets[4] = {0, sizeof(int), 2 * sizeof(int), 3 * sizeof(int)};
    const MPI_Datatype types[4] = {MPI_INT, MPI_INT, MPI_INT, MPI_INT};
    int received[4] = {0};
    MPI_Request request = MPI_REQUEST_NULL;
    if (background)
        LAD_TRY_MPI(
            MPI_Ineighbor_alltoallw(sent, counts, offsets, types, received, counts, offsets, types, comm, &request));
    else
        LAD_TRY_MPI(MPI_Neighbor_alltoallw(sent, counts, offsets, types, received, counts, offsets, types, comm));
    LAD_TRY_MPI(MPI_Wait(&request, MPI_STATUS_IGNORE));
    *out = received[0] == 0 ? LAD_PAIRS_IN_ORDER : received[0] == 3 ? LAD_PAIRS_IN_REVERSE : LAD_PAIRS_BY_DIRECTION;
    return LAD_OK;
}

static lad_err probe_neighbors(bool cartesian, lad_pairing pairings[2]) {
    const int zeros[4] = {0}, ones[4] = {1, 1, 1, 1};
    const MPI_Comm self = lad_library.self;
    MPI_Comm comm;
    LAD_TRY_MPI(cartesian
                    ? MPI_Cart_create(self, 2, ones, ones, 0, &comm)
                    : MPI_Dist_graph_create_adjacent(self, 4, zeros, ones, 4, zeros, ones, MPI_INFO_NULL, 0, &comm));
    lad_err err = try_neighbors(comm, false, &pairings[0]);
    if (!err) err = try_neighbors(comm, true, &pairings[1]);
    MPI_Comm_free(&comm);
    return err;
}

lad_err lad_neighbor_pairing(bool cartesian, bool background, lad_pairing *out) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool known[2];
    static lad_pairing answers[2][2];
    pthread_mutex_lock(&lock);
    const lad_err err = known[cartesian] ? LAD_OK : probe_neighbors(cartesian, answers[cartesian]);
    known[cartesian] = !err;
    *out = answers[cartesian][background];
    pthread_mutex_unlock(&lock);
    return err;
}
