/* Units are reduced independently, so a reduction too long for MPI is made in chunks, alike on all ranks. */
#include "bridge/reduce.h"

static size_t chunk_size(const lad_reduction *how) {
    const size_t unit = how->unit->size;
    return unit * lad_max_size(1, lad_min_size(lad_library.count_limit, ((size_t)1 << 30) / unit));
}

lad_err lad_prepare_reduction(const lad_posts *posts, lad_mpi_reduction *r) {
    const size_t n = (size_t)posts->size;
    const bool scatters = r->kind == LAD_REDUCE_SCATTER, whole = scatters && r->size <= chunk_size(&r->how);
    r->counts = NULL;
    r->requests = NULL;
    r->keys = r->out;
    if (r->how.keys && r->in != MPI_IN_PLACE) LAD_GOT(r->keys = lad_arena_alloc(posts->arena, r->size, 1));
    if (posts->background) {
        const size_t calls = whole ? 1 : r->size / chunk_size(&r->how) + (scatters ? n : 1);
        LAD_GOT(r->requests = lad_arena_alloc(posts->arena, calls, sizeof *r->requests));
    }
    if (!whole) return LAD_OK;
    LAD_GOT(r->counts = lad_arena_alloc(posts->arena, n, sizeof *r->counts));
    for (size_t i = 0; i < n; i++) r->counts[i] = (int)(r->shares[i] / r->how.unit->size);
    return LAD_OK;
}

/// Takes the first of r's requests.
static lad_err post_chunks(lad_posts *posts, lad_mpi_reduction *r) {
    const size_t chunk = chunk_size(&r->how);
    for (size_t at = 0; at < r->size; at += chunk) {
        const void *in = r->in == MPI_IN_PLACE ? r->in : lad_address(r->in, (ptrdiff_t)at);
        void *out = r->kind == LAD_REDUCE && posts->rank != r->root ? NULL : lad_address(r->out, (ptrdiff_t)at);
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

lad_err lad_post_reduction(lad_posts *posts, const lad_mpi_reduction *r) {
    lad_mpi_reduction rest = *r;
    if (r->how.keys) {
        const char *numbers = r->in == MPI_IN_PLACE ? r->out : r->in;
        r->how.keys->to_keys(r->how.greater, r->size / r->how.unit->size, numbers, r->keys);
        if (r->in != MPI_IN_PLACE) rest.in = r->keys;
    }
    if (r->kind != LAD_REDUCE_SCATTER) return post_chunks(posts, &rest);
    if (!r->counts || !r->size) return post_shares(posts, &rest);
    return LAD_POST(posts, r->requests, MPI_Reduce_scatter, MPI_Ireduce_scatter, rest.in, r->out, r->counts,
                    r->how.type, r->how.op);
}
