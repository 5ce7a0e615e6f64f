/* Saving and loading, against collective MPI-IO and collective HDF5 by hand, and one plain sequential write.
 * Usage: bench-files [FOLDER]   Every writer makes a new file, syncs it, and renames it. Readers find it in the cache.
 */
#include "race.h"

#include <lading/hdf5.h>

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

typedef struct {
    double pos[3];
    int64_t id;
    char kind;
} particle;
LAD_STRUCT(particle, pos, id, kind);

/// An array as each library describes it. A vector of structs is a grid with one axis.
static struct {
    lad_grid grid;
    lad_buf buffer;
    char *cells, *original;
    size_t size, file_size;
    MPI_Datatype in_memory, in_file;
    hid_t memory_type, file_type, memory_space, file_space;
    char *sequential;
} a;

static int rank;
static bool writes;

static void finish(const char *path) {
    if (!writes) return;
    const int fd = open("new", O_WRONLY);
    require(fsync(fd) == 0 && close(fd) == 0, "fsync");
    MPI_Barrier(WORLD);
    if (rank == 0) require(rename("new", path) == 0, "rename");
    const int folder = rank == 0 ? open(".", O_RDONLY) : -1;
    if (folder >= 0) fsync(folder), close(folder);
    MPI_Barrier(WORLD);
}

static void by_lading(void *unused) {
    (void)unused, writes ? lad_save(WORLD, "lading.npy", a.buffer) : lad_load(WORLD, "lading.npy", a.buffer);
}

static void by_lading_hdf5(void *unused) {
    hid_t file;
    (void)unused, writes ? lad_h5_create(WORLD, "lading.h5", &file) : lad_h5_open(WORLD, "lading.h5", &file);
    writes ? lad_h5_write(WORLD, file, "data", a.buffer) : lad_h5_read(WORLD, file, "data", a.buffer);
    lad_h5_close(WORLD, &file);
}

static void by_mpi(void *unused) {
    MPI_File file;
    (void)unused;
    MPI_File_open(WORLD, writes ? "new" : "mpi.bin", writes ? MPI_MODE_CREATE | MPI_MODE_WRONLY : MPI_MODE_RDONLY,
                  MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_BYTE, a.in_file, "native", MPI_INFO_NULL);
    writes ? MPI_File_write_all(file, a.cells, 1, a.in_memory, MPI_STATUS_IGNORE)
           : MPI_File_read_all(file, a.cells, 1, a.in_memory, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    finish("mpi.bin");
}

static void by_hdf5(void *unused) {
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS), transfer = H5Pcreate(H5P_DATASET_XFER);
    (void)unused;
    H5Pset_fapl_mpio(access, WORLD, MPI_INFO_NULL);
    H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE);
    const hid_t file =
        writes ? H5Fcreate("new", H5F_ACC_TRUNC, H5P_DEFAULT, access) : H5Fopen("hand.h5", H5F_ACC_RDONLY, access);
    const hid_t set = writes
                          ? H5Dcreate2(file, "data", a.file_type, a.file_space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)
                          : H5Dopen2(file, "data", H5P_DEFAULT);
    writes ? H5Dwrite(set, a.memory_type, a.memory_space, a.file_space, transfer, a.cells)
           : H5Dread(set, a.memory_type, a.memory_space, a.file_space, transfer, a.cells);
    H5Dclose(set), H5Fclose(file), H5Pclose(transfer), H5Pclose(access);
    finish("hand.h5");
}

static void sequentially(void *unused) {
    const int fd = rank ? -1 : writes ? open("new", O_CREAT | O_WRONLY, 0600) : open("plain.bin", O_RDONLY);
    (void)unused;
    if (fd >= 0)
        require((writes ? write(fd, a.sequential, a.file_size) : read(fd, a.sequential, a.file_size)) ==
                        (ssize_t)a.file_size &&
                    !close(fd),
                "one plain call");
    MPI_Barrier(WORLD);
    finish("plain.bin");
}

/// The file has no padding.
static void describe(MPI_Datatype element, int packed) {
    const lad_grid *g = &a.grid;
    int lists[5][3];
    hsize_t sizes[5][3];
    for (int k = 0; k < g->ndim; k++) {
        const ptrdiff_t values[] = {g->shape[k], g->start[k], g->count[k], g->local[k], g->width[k]};
        for (int i = 0; i < 5; i++) sizes[i][k] = (hsize_t)(lists[i][k] = (int)values[i]);
    }
    MPI_Datatype bytes;
    MPI_Type_contiguous(packed, MPI_BYTE, &bytes);
    MPI_Type_create_subarray(g->ndim, lists[0], lists[2], lists[1], MPI_ORDER_C, bytes, &a.in_file);
    MPI_Type_create_subarray(g->ndim, lists[3], lists[2], lists[4], MPI_ORDER_C, element, &a.in_memory);
    MPI_Type_commit(&a.in_file), MPI_Type_commit(&a.in_memory), MPI_Type_free(&bytes);
    H5Sselect_hyperslab(a.file_space = H5Screate_simple(g->ndim, sizes[0], NULL), H5S_SELECT_SET, sizes[1], NULL,
                        sizes[2], NULL);
    H5Sselect_hyperslab(a.memory_space = H5Screate_simple(g->ndim, sizes[3], NULL), H5S_SELECT_SET, sizes[4], NULL,
                        sizes[2], NULL);
    a.file_size = (size_t)H5Sget_simple_extent_npoints(a.file_space) * (size_t)packed;
    a.sequential = filled(rank ? 1 : a.file_size, 1);
}

/// Each reader must bring back what its writer had.
static void check(contender *way, lad_buf original) {
    lad_vec(lad_byte) before = {0}, after = {0};
    lad_pack(original, &before);
    memset(a.cells, 0, a.size);
    way(NULL);
    lad_pack(a.buffer, &after);
    require(memcmp(before.data, after.data, before.len) == 0, "a round trip");
    lad_vec_free(&before), lad_vec_free(&after);
}

static void measure(const char *label, lad_buf original) {
    enum { LADING, LADING_HDF5, MPI, HDF5, PLAIN, WAYS };
    contender *const ways[WAYS] = {by_lading, by_lading_hdf5, by_mpi, by_hdf5, sequentially};
    for (int pass = 0; pass < 2; pass++) {
        double s[WAYS];
        writes = pass == 0;
        for (int i = 0; i < PLAIN && !writes; i++) check(ways[i], original);
        race(WORLD, 5, WAYS, ways, NULL, s);
        if (rank == 0)
            printf("%-5s%-28s%8.1f%8.1f%8.1f%8.1f%8.1f%10.2f%10.2f%10.2f\n", writes ? "save" : "load", label,
                   1e3 * s[LADING], 1e3 * s[LADING_HDF5], 1e3 * s[MPI], 1e3 * s[HDF5], 1e3 * s[PLAIN],
                   fmin(s[MPI], s[HDF5]) / s[LADING], s[PLAIN] / s[LADING], s[HDF5] / s[LADING_HDF5]);
    }
    MPI_Type_free(&a.in_file), MPI_Type_free(&a.in_memory), H5Sclose(a.file_space), H5Sclose(a.memory_space);
    free(a.cells), free(a.original), free(a.sequential);
    lad_grid_free(&a.grid);
}

static void allocate(size_t size) {
    a.size = size, a.cells = filled(size, (unsigned)rank), a.original = filled(size, (unsigned)rank);
}

static void measure_grid(const char *label, int n, int axis) {
    lad_grid_create(WORLD, lad_shape(n, n, n), &a.grid, .width = 1, .ranks = {axis != 0, axis != 1, axis != 2});
    allocate((size_t)(a.grid.local[0] * a.grid.local[1] * a.grid.local[2]) * sizeof(double));
    a.buffer = lad_on(&a.grid, (double *)(void *)a.cells);
    a.memory_type = a.file_type = H5T_NATIVE_DOUBLE;
    describe(MPI_DOUBLE, sizeof(double));
    measure(label, lad_on(&a.grid, (double *)(void *)a.original));
}

static void measure_structs(const char *label, int n) {
    lad_grid_create(WORLD, lad_shape(n), &a.grid);
    allocate((size_t)a.grid.count[0] * sizeof(particle));
    a.buffer = lad_span((particle *)(void *)a.cells, a.grid.count[0]);
    const hid_t triple = H5Tarray_create2(H5T_NATIVE_DOUBLE, 1, (hsize_t[]){3});
    a.memory_type = H5Tcreate(H5T_COMPOUND, sizeof(particle));
    H5Tinsert(a.memory_type, "pos", offsetof(particle, pos), triple);
    H5Tinsert(a.memory_type, "id", offsetof(particle, id), H5T_NATIVE_INT64);
    H5Tinsert(a.memory_type, "kind", offsetof(particle, kind), H5T_NATIVE_CHAR);
    H5Tpack(a.file_type = H5Tcopy(a.memory_type));
    MPI_Datatype element;
    lad_type_to_mpi(lad_type_of(particle), &element);
    describe(element, (int)H5Tget_size(a.file_type));
    measure(label, lad_span((particle *)(void *)a.original, n / lad_size(WORLD)));
    H5Tclose(triple), H5Tclose(a.memory_type), H5Tclose(a.file_type);
}

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    char folder[] = "bench-files-XXXXXX";
    rank = lad_rank(WORLD);
    require((argc < 2 || chdir(argv[1]) == 0) && (rank || mkdtemp(folder)), "making a folder");
    lad_bcast(WORLD, folder);
    require(chdir(folder) == 0, "entering the folder");
    if (rank == 0)
        printf("%-33s%8s%8s%8s%8s%8s%10s%10s%10s\n", "ms", ".npy", ".h5", "MPI-IO", "HDF5", "plain", ".npy lead",
               "to plain", ".h5 lead");
    measure_grid("256^3, split on axis 0", 256, 0);
    measure_grid("256^3, split on axis 2", 256, 2);
    measure_structs("2 million structs", 2000000);
    const char *const files[] = {"lading.npy", "lading.h5", "mpi.bin", "hand.h5", "plain.bin"};
    for (int i = 0; i < 5 && rank == 0; i++) unlink(files[i]);
    if (rank == 0) require(chdir("..") == 0 && rmdir(folder) == 0, "removing the folder");
    return lad_finalize();
}
