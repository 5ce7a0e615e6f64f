/* Reductions. Every rank of the communicator calls them through Lading. See docs/reductions.md. */
#ifndef LADING_REDUCE_H
#define LADING_REDUCE_H

#include "group.h"

LAD_BEGIN_

/// Use the predefined ones below, or LAD_OP. Unsigned sums and products wrap. A minimum or maximum does not keep a
/// NaN's sign or payload, and LAD_MINLOC and LAD_MAXLOC give the NaN with the lowest index. The identity of a minimum
/// is the largest value or infinity, with the largest index. LAD_REPLACE has none.
typedef struct lad_op {
    const char *name;
    int code; ///< nonzero for a predefined operation
    bool commutative;
    const lad_type *(*type)(void);
    /// Makes *right the result of left, then right. Both are of `type`, and *left may be changed.
    void (*combine)(void *left, void *right);
    uintptr_t spare_[3];
} lad_op;

extern const lad_op lad_op_sum, lad_op_prod, lad_op_min, lad_op_max, lad_op_land, lad_op_lor, lad_op_lxor, lad_op_band,
    lad_op_bor, lad_op_bxor, lad_op_minloc, lad_op_maxloc, lad_op_replace;

#define LAD_SUM (&lad_op_sum)
#define LAD_PROD (&lad_op_prod)
#define LAD_MIN (&lad_op_min)
#define LAD_MAX (&lad_op_max)
#define LAD_LAND (&lad_op_land)
#define LAD_LOR (&lad_op_lor)
#define LAD_LXOR (&lad_op_lxor)
#define LAD_BAND (&lad_op_band)
#define LAD_BOR (&lad_op_bor)
#define LAD_BXOR (&lad_op_bxor)
#define LAD_MINLOC (&lad_op_minloc)
#define LAD_MAXLOC (&lad_op_maxloc)
#define LAD_REPLACE (&lad_op_replace)

typedef struct lad_reduce_opts {
    LAD_OPTIONS_HEAD_
    lad_group *async;
    int id;
    int root;
    lad_resize_policy resize;
    struct lad_plan *plan;
} lad_reduce_opts;

/// Also for the scans and lad_reduce_scatter.
typedef struct lad_allreduce_opts {
    LAD_OPTIONS_HEAD_
    lad_group *async;
    int id;
    lad_resize_policy resize;
    struct lad_plan *plan;
} lad_allreduce_opts;

/* LAD_IN_PLACE as `in`, or the same buffer twice, takes the input from `out`. In lad_reduce only the root may say
 * LAD_IN_PLACE. In lad_reduce_scatter the share then goes to the start of `out`. */

lad_err lad_reduce(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_op *op, const lad_reduce_opts *opts);
lad_err lad_allreduce(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_op *op,
                      const lad_allreduce_opts *opts);
/// Rank r receives the reduction over ranks 0 to r.
lad_err lad_scan(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_op *op,
                 const lad_allreduce_opts *opts);
/// The same over ranks 0 to r - 1. Rank 0 gets the identity; its `out` is left alone if the operation has none.
lad_err lad_exscan(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_op *op,
                   const lad_allreduce_opts *opts);
/// Rank r receives the r-th share of the reduction: an equal one, or by lad_parts, with the same counts on all ranks.
lad_err lad_reduce_scatter(MPI_Comm comm, const lad_buf *in, const lad_buf *out, const lad_op *op,
                           const lad_allreduce_opts *opts);

/* Blocking reductions of `count` neighbouring elements, which the macros use to spare the lad_bufs. */
lad_err lad_allreduce_flat_(MPI_Comm comm, const void *in, void *out, size_t count, const lad_type *type,
                            const lad_op *op, const char *site);
lad_err lad_reduce_flat_(MPI_Comm comm, const void *in, void *out, size_t count, const lad_type *type, const lad_op *op,
                         int root, const char *site);

/// lad_sum and its kin: reduces one value into *out, which is zeroed after a failure, and returns `out`.
void *lad_fold(MPI_Comm comm, const void *in, void *out, const lad_type *type, const lad_op *op, const char *site);

LAD_END_

#ifdef __cplusplus
#define LAD_OP(...) static_assert(true, "")
#endif

#if LAD_MACROS_
#include "detail/reduce.h"

/// At file scope: LAD_OP(name, T, fn) makes an operation from void fn(T *left, const T *right), which leaves its
/// result in *left. It is applied in rank order, unless .commutative = true follows. It runs inside MPI, sees zero in
/// skipped fields, and has no identity. Buffers must hold a whole number of T, in any layout.
#define LAD_OP(name, T, ...) LAD_OP_(name, T, LAD_LAST_(__VA_ARGS__), LAD_REST_(__VA_ARGS__, ))

#define lad_reduce(...) LAD_REDUCE_(lad_reduce_, lad_reduce_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_allreduce(...) LAD_REDUCE_(lad_allreduce_, lad_allreduce_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_scan(...) LAD_REDUCE_(lad_scan, lad_allreduce_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_exscan(...) LAD_REDUCE_(lad_exscan, lad_allreduce_opts, #__VA_ARGS__, __VA_ARGS__)
#define lad_reduce_scatter(...) LAD_REDUCE_(lad_reduce_scatter, lad_allreduce_opts, #__VA_ARGS__, __VA_ARGS__)

/// These return the result, of the argument's type; lad_all and lad_any return bool.
#define lad_sum(comm, ...) LAD_FRESH_(LAD_FOLD_, LAD_SUM, #comm "," #__VA_ARGS__, comm, (__VA_ARGS__))
#define lad_min(comm, ...) LAD_FRESH_(LAD_FOLD_, LAD_MIN, #comm "," #__VA_ARGS__, comm, (__VA_ARGS__))
#define lad_max(comm, ...) LAD_FRESH_(LAD_FOLD_, LAD_MAX, #comm "," #__VA_ARGS__, comm, (__VA_ARGS__))
#define lad_all(comm, ...) LAD_FRESH_(LAD_FOLD_, LAD_LAND, #comm "," #__VA_ARGS__, comm, (bool)(__VA_ARGS__))
#define lad_any(comm, ...) LAD_FRESH_(LAD_FOLD_, LAD_LOR, #comm "," #__VA_ARGS__, comm, (bool)(__VA_ARGS__))
#endif

#endif
