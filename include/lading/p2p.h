/* Point-to-point calls. They match plain MPI calls at the other end. See docs/calls.md. */
#ifndef LADING_P2P_H
#define LADING_P2P_H

#include "reduce.h"

LAD_BEGIN_

typedef struct lad_send_opts {
    LAD_OPTIONS_HEAD_
    lad_group *async;
    lad_plan *plan;
    int id;
    int tag;
    bool synchronous; ///< complete only once the receive has started
    bool plain;       ///< the receiver is plain MPI, so LADING_CHECK must add nothing to the message
} lad_send_opts;

typedef struct lad_recv_opts {
    LAD_OPTIONS_HEAD_
    lad_group *async;
    lad_plan *plan;
    int id;
    int tag;
    lad_status *status;
    lad_resize_policy resize;
    bool partial;     ///< a shorter message is no error
    const lad_op *op; ///< combine the message with what the buffer holds
} lad_recv_opts;

typedef struct lad_sendrecv_opts {
    LAD_OPTIONS_HEAD_
    lad_group *async;
    lad_plan *plan;
    int id;
    int tag; ///< both ways; or give the next two
    int send_tag, recv_tag;
    lad_status *status;
    lad_resize_policy resize;
    bool partial, synchronous, plain;
    const lad_op *op;
} lad_sendrecv_opts;

typedef struct lad_try_recv_opts {
    LAD_OPTIONS_HEAD_
    int tag;
    lad_status *status;
    lad_resize_policy resize;
    bool partial;
} lad_try_recv_opts;

typedef struct lad_probe_opts {
    LAD_OPTIONS_HEAD_
    int tag;
} lad_probe_opts;

lad_err lad_send(MPI_Comm comm, const lad_buf *in, int to, const lad_send_opts *opts);
lad_err lad_recv(MPI_Comm comm, const lad_buf *out, int from, const lad_recv_opts *opts);

/// `in` and `out` may be the same buffer, as in MPI_Sendrecv_replace, and `in` may lie in a vector that is `out`.
/// A pick sends what was there before the call.
lad_err lad_sendrecv(MPI_Comm comm, const lad_buf *in, int to, const lad_buf *out, int from,
                     const lad_sendrecv_opts *opts);

/// Receives a message if one is there, and says so in *arrived. One from MPI_PROC_NULL is always there.
lad_err lad_try_recv(MPI_Comm comm, const lad_buf *out, int from, bool *arrived, const lad_try_recv_opts *opts);

/// Waits for a message and leaves it there. With threads, receive into a vector instead.
lad_err lad_probe(MPI_Comm comm, int from, lad_status *status, const lad_probe_opts *opts);

/// How many whole elements of `type` the message holds.
size_t lad_status_count(const lad_status *status, const lad_type *type);

/// Local. One line on the path and the kernels that a buffer takes, or on what is wrong with it.
/// It lasts until this thread's next lad_explain.
const char *lad_explain(const lad_buf *b);

/* For the macros: calls on `count` neighbouring elements, which spare the lad_buf and the options.
 * The first two need memory that is not NULL. `beyond` is as in lad_buf. */
lad_err lad_send_flat_(MPI_Comm comm, const void *in, size_t count, int to, int tag, const lad_type *type,
                       const char *site);
lad_err lad_recv_flat_(MPI_Comm comm, void *out, size_t count, int from, int tag, const lad_type *type,
                       const char *site);
lad_err lad_send_span_(MPI_Comm comm, const void *in, size_t count, int to, int tag, const lad_type *type,
                       const char *site, size_t beyond);
lad_err lad_recv_span_(MPI_Comm comm, void *out, size_t count, int from, int tag, const lad_type *type,
                       const char *site, size_t beyond);
lad_err lad_post_send_flat_(MPI_Comm comm, const void *in, size_t count, int to, int tag, const lad_type *type,
                            const char *site, lad_group *async, int id);
lad_err lad_post_recv_flat_(MPI_Comm comm, void *out, size_t count, int from, int tag, const lad_type *type,
                            const char *site, lad_group *async, int id);
lad_err lad_sendrecv_flat_(MPI_Comm comm, const void *in, size_t in_count, int to, int send_tag, void *out,
                           size_t out_count, int from, int recv_tag, const lad_type *type, const char *site);

LAD_END_

#if LAD_MACROS_
#include "detail/p2p.h"

#define lad_explain(b) (lad_explain)(LAD_IN_(b))
#define lad_send(...) LAD_SEND_(#__VA_ARGS__, __VA_ARGS__)
#define lad_recv(...) LAD_RECV_(#__VA_ARGS__, __VA_ARGS__)
#define lad_sendrecv(...) LAD_SENDRECV_(#__VA_ARGS__, __VA_ARGS__)
#define lad_try_recv(...) LAD_TRY_RECV_(#__VA_ARGS__, __VA_ARGS__)
#define lad_probe(comm, from, ...) \
    (lad_probe)(comm, from, LAD_LAST_(__VA_ARGS__), LAD_OPTIONS_(lad_probe_opts, "", __VA_ARGS__))
#endif

#endif
