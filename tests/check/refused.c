/* Programs that do not compile. Each is chosen by its macro, and the comment holds words of the error. */
#include <lading.h>

typedef struct {
    int id;
} undescribed;

lad_err program(MPI_Comm comm, double *pointer, const undescribed *item) {
    static const double constants[4];
    static double values[4];
    (void)pointer, (void)item, (void)constants;
#if defined BARE_POINTER // lad_span
    return lad_send(comm, pointer, 1);
#elif defined UNDESCRIBED_STRUCT // describe it with LAD_STRUCT
    return lad_send(comm, lad_span(item, 1), 1);
#elif defined CONSTANT_OUTPUT    // const
    return lad_recv(comm, constants, 0);
#elif defined UNNAMED_TAG        // options are named
    return lad_send(comm, values, 1, 7);
#elif defined ROOT_IN_ALLREDUCE  // root
    return lad_allreduce(comm, LAD_IN_PLACE, values, LAD_SUM, .root = 1);
#else
    return lad_send(comm, values, 1);
#endif
}
