/* Units are reduced independently, so a reduction too long for MPI is made in chunks, alike on all ranks. */
#include "bridge/reduce.h"

#include "bridge/persistent.h"

/// Between groups, some ranks cannot know the chunks of these two kinds.
static bool is_one_call(const lad_posts *posts, const lad_mpi_reduction *r) {
    return posts->inter && r->kind != LAD_ALLREDUCE;
}

static size_t chunk_size(const lad_posts *posts, const lad_mpi_reduction *r) {
    const size_t unit = r->how.unit->size;
    if (is_one_call(posts, r)) return lad_max_size(unit, INT32_MAX);
    return unit * lad_max_size(1, lad_min_size(lad_library.count_limit, ((size_t)1 << 30) / unit));
}

/// As an empty block of an exchange does.
static lad_err stand_in_a_byte(const lad_posts *posts, lad_mpi_reduction *r) {
    char *bytes = lad_arena_zeroed(posts->arena, 2, 1);
    LAD_GOT(bytes);
    *r = (lad_mpi_reduction){r->kind, r->root,   {MPI_BOR, MPI_BYTE, .unit = &lad_leaves[LAD_BYTE]},
                             bytes,   bytes + 1, .size = 1};
    return LAD_OK;
}

lad_err lad_prepare_reduction(const lad_posts *posts, lad_mpi_reduction *r) {
    const bool scatters = r->kind == LAD_REDUCE_SCATTER, whole = scatters && r->size <= chunk_size(posts, r);
    const size_t n = scatters ? r->nshares : 1;
    LAD_REQUIRE(!is_one_call(posts, r) || r->size <= chunk_size(posts, r), LAD_ERR_LIMIT,
                "on an intercommunicator this call takes less than 2 GiB");
    if (posts->inter && r->kind == LAD_REDUCE && !r->size) LAD_TRY(stand_in_a_byte(posts, r));
    r->persistent = NULL;
    r->counts = NULL;
    r->requests = NULL;
    if (r->how.keys && r->in != MPI_IN_PLACE) LAD_GOT(r->keys = lad_arena_alloc(posts->arena, r->size, 1));
    if (posts->background) {
        const size_t calls = whole ? 1 : r->size / chunk_size(posts, r) + n;
        LAD_GOT(r->requests = lad_arena_alloc(posts->arena, calls, sizeof *r->requests));
    }
    if (!whole) return LAD_OK;
    LAD_GOT(r->counts = lad_arena_alloc(posts->arena, n, sizeof *r->counts));
    for (size_t i = 0; i < n; i++) r->counts[i] = (int)(r->shares[i] / r->how.unit->size);
    return LAD_OK;
}

/// Takes the first of r's requests.
static lad_err post_chunks(lad_posts *posts, lad_mpi_reduction *r) {
    const size_t chunk = chunk_size(posts, r);
    static const char unread; // MPICH refuses NULL as the input of MPI_ROOT
    if (posts->inter && !r->in) r->in = &unread;
    for (size_t at = 0; at < r->size; at += chunk) {
        const void *in = r->in == MPI_IN_PLACE ? r->in : lad_address(r->in, (ptrdiff_t)at);
        void *out = r->kind == LAD_REDUCE && r->root != (posts->inter ? MPI_ROOT : posts->rank)
                        ? NULL
                        : lad_address(r->out, (ptrdiff_t)at);
        const lad_wire wire = {lad_address(in, 0), (int)(lad_min_size(chunk, r->size - at) / r->how.unit->size),
                               r->how.type};
        LAD_TRY(
            lad_post_reduce(posts, posts->background ? r->requests++ : NULL, r->kind, wire, out, r->how.op, r->root));
    }
    return LAD_OK;
}

/// A reduction to each rank in turn.
static lad_err post_shares(lad_posts *posts, lad_mpi_reduction *r) {
    r->kind = LAD_REDUCE;
    for (r->root = 0; r->root < posts->size; r->root++) {
        r->size = r->shares[r->root];
        LAD_TRY(post_chunks(posts, r));
        r->in = lad_address(r->in, (ptrdiff_t)r->size);
    }
    return LAD_OK;
}

lad_err lad_persist_reduction(const lad_posts *posts, lad_mpi_reduction *r) {
    MPI_Request *handle = r->persistent;
    __attribute__((unused)) const lad_wire in = {r->how.keys && r->in != MPI_IN_PLACE ? r->keys : lad_address(r->in, 0),
                                                 (int)(r->size / r->how.unit->size), r->how.type};
    return LAD_REDUCE_CALL(LAD_INIT_NAMED, r->kind, in, r->out, r->how.op, r->root);
}

lad_err lad_post_reduction(lad_posts *posts, const lad_mpi_reduction *r) {
    lad_mpi_reduction rest = *r;
    if (r->how.keys && r->in) {
        const char *numbers = r->in == MPI_IN_PLACE ? r->out : r->in;
        r->how.keys->to_keys(r->how.greater, r->size / r->how.unit->size, numbers,
                             r->in == MPI_IN_PLACE ? r->out : r->keys);
        if (r->in != MPI_IN_PLACE) rest.in = r->keys;
    }
    if (r->persistent) return lad_start_persistent(posts, r->requests, r->persistent);
    if (r->kind != LAD_REDUCE_SCATTER) return post_chunks(posts, &rest);
    if (!r->size) return LAD_OK;
    if (!r->counts) return post_shares(posts, &rest);
    return LAD_POST(posts, r->requests, MPI_Reduce_scatter, MPI_Ireduce_scatter, rest.in, r->out, r->counts,
                    r->how.type, r->how.op);
}

lad_err lad_prepare_words(const lad_posts *posts, lad_mpi_reduction *r, lad_reduce_kind kind, lad_op_code op,
                          const void *in, void *out, size_t n) {
    *r = (lad_mpi_reduction){.kind = kind,
                             .how = {lad_mpi_ops[op], MPI_LONG_LONG, .unit = &lad_leaves[LAD_LLONG]},
                             .in = in,
                             .out = out,
                             .size = n * sizeof(int64_t)};
    return lad_prepare_reduction(posts, r);
}

lad_err lad_reduce_words(lad_posts *posts, lad_reduce_kind kind, lad_op_code op, const void *in, void *out, size_t n) {
    lad_mpi_reduction r;
    LAD_TRY(lad_prepare_words(posts, &r, kind, op, in, out, n));
    LAD_TRY(lad_post_reduction(posts, &r));
    if (kind == LAD_EXSCAN && posts->rank == 0) memset(out, 0, r.size);
    return LAD_OK;
}
