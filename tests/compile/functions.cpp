/* C++ parses the headers, and the descriptions in a header shared with C, and calls the functions directly. */
#include <lading.h>

LAD_DECLARE(struct point);
struct point {
    double x, y;
    void *cache;
};
LAD_STRUCT(struct point, x, y, LAD_SKIP(cache));
LAD_OP(merge, struct point, merge_points);

/* A second declaration with C linkage is an error unless the first has it too. */
extern "C" lad_err lad_finalize(void);

lad_err gather_all(MPI_Comm comm, const double *mine, ptrdiff_t n, lad_vec(double) *all, lad_vec(size_t) *counts) {
    const lad_buf in = lad_raw(mine, n, &lad_builtin_double), out = lad_vec_buf(all, &lad_builtin_double);
    lad_allgatherv_opts options = {};
    options.size = sizeof options;
    options.recv_counts = counts;
    return lad_allgatherv(comm, &in, &out, &options);
}
