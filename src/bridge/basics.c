#include "bridge/basics.h"

MPI_Datatype lad_mpi_basics[LAD_BASIC_COUNT];
size_t lad_too_many[LAD_BASIC_COUNT];

void lad_basics_begin(void) {
    // C cannot tell long from int64_t. The fixed-width type keeps its 8 bytes in external32.
    const MPI_Datatype basics[LAD_BASIC_COUNT] = {
        [LAD_MIXED] = MPI_DATATYPE_NULL,
        [LAD_CHAR] = MPI_CHAR,
        [LAD_SCHAR] = MPI_SIGNED_CHAR,
        [LAD_UCHAR] = MPI_UNSIGNED_CHAR,
        [LAD_SHORT] = MPI_SHORT,
        [LAD_USHORT] = MPI_UNSIGNED_SHORT,
        [LAD_INT] = MPI_INT,
        [LAD_UINT] = MPI_UNSIGNED,
        [LAD_LONG] = sizeof(long) == 8 ? MPI_INT64_T : MPI_LONG,
        [LAD_ULONG] = sizeof(long) == 8 ? MPI_UINT64_T : MPI_UNSIGNED_LONG,
        [LAD_LLONG] = MPI_LONG_LONG,
        [LAD_ULLONG] = MPI_UNSIGNED_LONG_LONG,
        [LAD_INT128] = MPI_DATATYPE_NULL,
        [LAD_UINT128] = MPI_DATATYPE_NULL,
        [LAD_BOOL] = MPI_C_BOOL,
        [LAD_BYTE] = MPI_BYTE,
        [LAD_FLOAT] = MPI_FLOAT,
        [LAD_DOUBLE] = MPI_DOUBLE,
        [LAD_LDOUBLE] = MPI_LONG_DOUBLE,
        [LAD_CFLOAT] = MPI_C_FLOAT_COMPLEX,
        [LAD_CDOUBLE] = MPI_C_DOUBLE_COMPLEX,
        [LAD_CLDOUBLE] = MPI_C_LONG_DOUBLE_COMPLEX,
        [LAD_MPI_LONG] = MPI_LONG,
        [LAD_MPI_ULONG] = MPI_UNSIGNED_LONG,
        [LAD_MPI_WCHAR] = MPI_WCHAR,
        [LAD_FLOAT16] = MPI_DATATYPE_NULL,
    };
    for (int i = 0; i < LAD_BASIC_COUNT; i++) {
        lad_mpi_basics[i] = basics[i];
        lad_too_many[i] = basics[i] == MPI_DATATYPE_NULL ? 0 : lad_library.count_limit + 1;
    }
}
