#include <lading/hdf5.h>

#include <stdio.h>

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    hid_t file;
    lad_h5_create(MPI_COMM_WORLD, "one.h5", &file);
    lad_h5_write(MPI_COMM_WORLD, file, "one", lad_value(1));
    printf("the dataset %s\n", H5Lexists(file, "one", H5P_DEFAULT) > 0 ? "exists" : "is missing");
    lad_h5_close(MPI_COMM_WORLD, &file);
    return lad_finalize();
}
