/* Counts datatypes through MPI's profiling interface. */
#include "lifetime.h"

size_t types_made, types_committed, types_freed;

const lad_type *atom_elsewhere(void) { return lad_type_of(atom); }

#define COUNTED(counter, name, parameters, ...) \
    int MPI_Type_##name parameters {            \
        counter++;                              \
        return PMPI_Type_##name(__VA_ARGS__);   \
    }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each library has its own names
// clang-format off
COUNTED(types_made, contiguous, (int n, MPI_Datatype old, MPI_Datatype *out), n, old, out)
COUNTED(types_made, create_hvector, (int n, int length, MPI_Aint stride, MPI_Datatype old, MPI_Datatype *out),
        n, length, stride, old, out)
COUNTED(types_made, create_hindexed,
        (int n, const int lengths[], const MPI_Aint displs[], MPI_Datatype old, MPI_Datatype *out),
        n, lengths, displs, old, out)
COUNTED(types_made, create_struct,
        (int n, const int lengths[], const MPI_Aint displs[], const MPI_Datatype old[], MPI_Datatype *out),
        n, lengths, displs, old, out)
COUNTED(types_made, create_resized, (MPI_Datatype old, MPI_Aint lb, MPI_Aint extent, MPI_Datatype *out),
        old, lb, extent, out)
COUNTED(types_committed, commit, (MPI_Datatype *type), type)
COUNTED(types_freed, free, (MPI_Datatype *type), type)
// clang-format on
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
