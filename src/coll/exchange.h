/* The collectives that move data. One table says who sends and receives what; the regular calls, the v calls and
 * lad_shuffle differ only in how they are prepared. */
#ifndef LAD_COLL_EXCHANGE_H
#define LAD_COLL_EXCHANGE_H

#include "bridge/exchange.h"
#include "exec/operand.h"
#include "plan/collectives.h"

typedef struct {
    lad_pattern pattern;
    int root;
    lad_resize_policy resize;
    bool counts_known, large, sparse;
    lad_any_vec *recv_counts, *recv_displs;
} lad_exchange_options;

/// From the options `o` of a public function.
#define LAD_RETURNED_BLOCKS .recv_counts = (lad_any_vec *)o.recv_counts, .recv_displs = (lad_any_vec *)o.recv_displs

typedef struct {
    lad_collective_call base;
    int out_arg; ///< the position of `out` in the call; `in` follows the communicator
    lad_exchange_options how;
    const lad_buf *ranks; ///< of lad_shuffle
} lad_exchange_call;

/// This rank's part in a pattern.
typedef struct {
    bool sends, receives;
    bool split_in, split_out; ///< the side has a block for each peer, not one for all
    bool in_place;
    bool among_neighbors;
    lad_neighbors peers; ///< for patterns among all ranks, as many as those
} lad_role;

typedef struct {
    lad_operation op;
    lad_exchange_options how;
    lad_role role;
    bool to_post;                     ///< `mpi` is prepared; otherwise the blocks came with their sizes
    bool is_regular;                  ///< among all ranks, in blocks of `block` bytes
    bool given;                       ///< a v call's output has lad_parts
    bool in_is_marked, out_is_marked; ///< with lad_device, though it may be empty
    unsigned stage_flags;
    size_t block, block_out;             ///< they differ only between groups
    struct lad_plain_sizes *plain_sizes; ///< see sizes.h
    lad_mpi_exchange mpi;
    lad_operand in, out;
} lad_exchange;

/// Whether peer i is beyond the edge of a Cartesian grid.
static inline bool lad_is_absent(const lad_role *role, size_t i) {
    return role->peers.cartesian && role->peers.cartesian[i] == MPI_PROC_NULL;
}

bool lad_moves_objects(const lad_exchange_call *c);

/// Checks the communicator, and finds the role. Every preparation begins with this or the next.
lad_err lad_find_role(lad_exchange *x, const lad_exchange_call *c);

/// Also opens the buffers that this rank uses. In place, the input is the output's argument.
lad_err lad_open_exchange(lad_exchange *x, const lad_exchange_call *c, bool varying);

/// Prepares MPI's call for operands that have their blocks, and are staged.
lad_err lad_prepare_blocks(lad_exchange *x, bool large);

/// Fills in .recv_counts and .recv_displs.
void lad_return_blocks(const lad_exchange *x);

lad_err lad_start_exchange(lad_operation *op);
lad_err lad_finish_exchange(lad_operation *op);
void lad_declare_exchange(const lad_operation *op, lad_intent *intent);

/// The start of a lad_kind.
#define LAD_EXCHANGE_STEPS(prepare)                                                                                    \
    sizeof(lad_exchange), prepare, lad_start_exchange, .finish = lad_finish_exchange, .declare = lad_declare_exchange, \
                                                       .collective = true

#endif
