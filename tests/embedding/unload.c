/* Usage: embedding-unload LIBRARY
 * A host that owns MPI loads Lading as a plug-in would, and unloads it. MPI_Finalize still has Lading's callbacks. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    void *library = dlopen(argv[1], RTLD_NOW), *symbol = library ? dlsym(library, "lad_size") : NULL;
    if (!symbol) {
        puts(dlerror()); // NOLINT(concurrency-mt-unsafe): there is one thread
        return 1;
    }
    int (*size_of)(MPI_Comm), size;
    memcpy(&size_of, &symbol, sizeof symbol);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const int answer = size_of(MPI_COMM_WORLD);
    return dlclose(library) || MPI_Finalize() || answer != size;
}
