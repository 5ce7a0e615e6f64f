/* Units are reduced independently, so a reduction too long for MPI is made in chunks, alike on all ranks. */
#include "bridge/reduce.h"

static size_t chunk_size(const lad_reduction *how) {
    const size_t unit = how->unit->size;
    return unit * lad_max_size(1, lad_min_size(lad_library.count_limit, ((size_t)1 << 30) / unit));
}

static lad_err post_chunk(lad_posts *posts, lad_reduce_kind kind, int root, const lad_reduction *how, const void *in,
                          void *out, int count) {
    switch (kind) {
    case LAD_REDUCE: return LAD_POST(posts, MPI_Reduce, MPI_Ireduce, in, out, count, how->type, how->op, root);
    case LAD_ALLREDUCE: return LAD_POST(posts, MPI_Allreduce, MPI_Iallreduce, in, out, count, how->type, how->op);
    case LAD_SCAN: return LAD_POST(posts, MPI_Scan, MPI_Iscan, in, out, count, how->type, how->op);
    default: return LAD_POST(posts, MPI_Exscan, MPI_Iexscan, in, out, count, how->type, how->op);
    }
}

static lad_err post_chunks(lad_posts *posts, lad_reduce_kind kind, int root, const lad_reduction *how, const void *in,
                           void *out, size_t size) {
    const size_t chunk = chunk_size(how);
    for (size_t at = 0; at < size; at += chunk) {
        const void *from = in == MPI_IN_PLACE ? in : lad_address(in, (ptrdiff_t)at);
        void *to = kind == LAD_REDUCE && posts->rank != root ? NULL : lad_address(out, (ptrdiff_t)at);
        LAD_TRY(post_chunk(posts, kind, root, how, from, to, (int)(lad_min_size(chunk, size - at) / how->unit->size)));
    }
    return LAD_OK;
}

lad_err lad_post_reduce(lad_posts *posts, lad_reduce_kind kind, const lad_reduction *how, const void *in, void *out,
                        size_t size) {
    LAD_TRY(lad_posts_reserve(posts, size / chunk_size(how) + 1));
    return post_chunks(posts, kind, posts->root, how, in, out, size);
}

lad_err lad_post_reduce_scatter(lad_posts *posts, const lad_reduction *how, const char *in, char *out,
                                const size_t *sizes) {
    const size_t n = (size_t)posts->size, chunk = chunk_size(how);
    size_t total = 0;
    for (size_t i = 0; i < n; i++) total += sizes[i];
    if (total > chunk) {
        LAD_TRY(lad_posts_reserve(posts, total / chunk + n));
        for (size_t i = 0; i < n; in += sizes[i++])
            LAD_TRY(post_chunks(posts, LAD_REDUCE, (int)i, how, in, out, sizes[i]));
        return LAD_OK;
    }
    int *counts = lad_arena_alloc(posts->arena, n, sizeof *counts);
    LAD_GOT(counts);
    for (size_t i = 0; i < n; i++) counts[i] = (int)(sizes[i] / how->unit->size);
    return total ? LAD_POST(posts, MPI_Reduce_scatter, MPI_Ireduce_scatter, in, out, counts, how->type, how->op)
                 : LAD_OK;
}
