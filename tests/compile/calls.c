/* Every call macro and every form, which must compile without a warning. Nothing here runs. */
#include <lading.h>

typedef struct {
    double pos[3];
    int64_t id;
    void *cache, *address;
} particle;
LAD_STRUCT(particle, pos, id, LAD_SKIP(cache), LAD_RAW(address));

typedef union {
    int i;
    float f;
} unused;
LAD_OPAQUE(unused);

static void keep_lower(particle *left, const particle *right) {
    if (right->id < left->id) *left = *right;
}
LAD_OP(lowest, particle, keep_lower, .commutative = true);
LAD_OP(never_used, particle, keep_lower);

static double a[8], b[8], grid[8][8];
static int counts[4];
static lad_vec(double) v;
static lad_vec(particle) particles;

void start(MPI_Comm comm, int argc, char **argv) {
    lad_init(&argc, &argv);
    lad_init(NULL, NULL, .threads = MPI_THREAD_MULTIPLE);
    if (lad_rank(comm) < lad_size(comm)) lad_barrier(comm);
    lad_finalize();
}

void point_to_point(MPI_Comm comm, lad_group *group) {
    lad_status status;
    bool done;
    double fresh[4]; // an output need not be initialised
    lad_recv(comm, fresh, 0);
    lad_send(comm, fresh, 1);
    lad_send(comm, "text", 1, .tag = 2, .synchronous = true);
    lad_recv(comm, &v, 0, .status = &status, .resize = LAD_APPEND, .async = group, .id = 3);
    lad_sendrecv(comm, a, 1, b, 1, .send_tag = 1, .recv_tag = 2);
    lad_probe(comm, 0, &status, .tag = MPI_ANY_TAG);
    lad_try_recv(comm, LAD_NONE, 0, &done);
    lad_test(group, &done);
    lad_wait(group);
}

void collectives(MPI_Comm comm, lad_vec(size_t) *arrived) {
    lad_bcast(comm, grid, .root = 1);
    lad_bcastv(comm, &v);
    lad_gather(comm, a, grid);
    lad_gatherv(comm, a, &v, .recv_counts = arrived);
    lad_allgather(comm, LAD_IN_PLACE, grid);
    lad_allgatherv(comm, a, lad_parts_at(grid, counts, counts), .counts_known = true);
    lad_scatter(comm, grid, a);
    lad_scatterv(comm, lad_parts(grid, counts), &v);
    lad_alltoall(comm, a, b);
    lad_alltoallv(comm, a, &v, .sparse = true);
    lad_neighbor_allgather(comm, a, grid);
    lad_neighbor_allgatherv(comm, a, &v);
    lad_neighbor_alltoall(comm, a, b);
    lad_neighbor_alltoallv(comm, a, &v);
    lad_shuffle(comm, &particles, counts, &particles);
}

double reductions(MPI_Comm comm, const short n, const particle *p) {
    double total;
    lad_allreduce(comm, lad_value(1.0), &total, LAD_SUM);
    lad_reduce(comm, lad_span(p, 1), &particles, lowest, .root = 1);
    lad_scan(comm, a, b, LAD_MAX);
    lad_exscan(comm, a, b, LAD_PROD);
    lad_reduce_scatter(comm, grid, a, LAD_MIN);
    const short least = lad_min(comm, lad_max(comm, n));
    return lad_all(comm, n) || lad_any(comm, p) ? lad_sum(comm, total) : least;
}

void windows(MPI_Comm comm, size_t at) {
    MPI_Win win;
    lad_win_create(comm, grid, &win);
    lad_win_adopt(comm, grid, win);
    lad_put(win, a, 1, at);
    lad_get(win, a, 1, lad_slice(grid, LAD_ALL, 0));
    lad_accumulate(win, a, 1, 0, LAD_SUM);
}

/// Sizes come in any integer type, without casts.
void forms(MPI_Comm comm, size_t n, int i, unsigned char small, double (*rows)[n], const lad_type *type) {
    double vla[n][i];
    lad_vec(double) buckets[2] = {{0}};
    lad_recv(comm, vla, 0);
    const lad_buf all[] = {
        lad_buf_of(&rows[i]),
        lad_str("text"),
        lad_value((particle){.id = 1}),
        lad_span(rows, small),
        lad_array(v.data, n, i, small),
        lad_strided(v.data, small, &n, counts),
        lad_permute(lad_transpose(lad_slice(vla, lad_range(i, n), lad_step(n, -1, -i))), small, 0),
        lad_pick(lad_fields(&particles, pos, id), counts),
        lad_typed(grid, n, type),
        lad_raw(MPI_BOTTOM, n, type),
        lad_bytes(rows, n),
        lad_buckets(buckets, n),
    };
    lad_send(comm, lad_join(all, sizeof all / sizeof *all), 1);
}

const char *local(size_t n, lad_vec(lad_byte) *bytes, lad_buf_details *details, lad_mpi_buf *raw) {
    lad_push(&v, 1.5);
    lad_reserve(&v, n);
    lad_resize(&v, lad_packed_size(a, .portable = true));
    lad_pack(a, bytes, .used = &n);
    lad_unpack(bytes, b);
    lad_pack_range(a, n, 1, b);
    lad_unpack_range(a, 1, n, b);
    lad_copy(a, &v);
    lad_buf_info(a, details);
    lad_buf_to_mpi(a, raw);
    lad_vec_free(&v);
    return lad_kernel_name(lad_transpose(grid));
}

void types(size_t n, const size_t *sizes, const ptrdiff_t *displs, const lad_type **t, MPI_Datatype *datatype) {
    lad_type_contiguous(n, lad_type_of(particle), t);
    lad_type_vector(n, n, -1, *t, t);
    lad_type_hvector(n, 1, sizeof(particle), *t, t);
    lad_type_indexed(n, sizes, displs, *t, t);
    lad_type_hindexed(n, sizes, displs, *t, t);
    lad_type_subarray(n, sizes, sizes, sizes, LAD_COLUMN_MAJOR, *t, t);
    lad_type_struct(n, sizes, displs, t, t);
    lad_type_resized(*t, 0, n, t);
    lad_type_dup(*t, t);
    lad_type_opaque(n, t);
    lad_type_to_mpi(*t, datatype);
    lad_type_from_mpi(*datatype, t);
}

lad_buf passed_on(lad_buf b);

void compound_literals_inside_arguments(MPI_Comm comm, int n, int *p) {
    lad_send(comm, passed_on(lad_slice(lad_span(p, n), lad_range(1, n))), 0);
    lad_send(comm, ((int[]){n, n}), 0);
    lad_allreduce(comm, n ? lad_span(p + 1, 1) : LAD_IN_PLACE, lad_span(p, 1), LAD_SUM);
}
