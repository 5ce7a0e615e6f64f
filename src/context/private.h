/* A communicator's one private copy, whose messages the program's can never match, and what uses it. */
#ifndef LAD_CONTEXT_PRIVATE_H
#define LAD_CONTEXT_PRIVATE_H

#include "bridge/ulfm.h"
#include "context/context.h"

/// Collective. Makes the failure of the lowest rank that has one the failure of all; one that only repeats another
/// rank's comes last. It allocates nothing.
lad_err lad_share_error(MPI_Comm comm, lad_err err);

/// Something that all ranks must say alike.
typedef struct {
    uint64_t key;
    lad_err code;    ///< if they do not
    lad_phrase text; ///< follows "rank 3 "
} lad_claim;

enum { LAD_MOST_CLAIMS = 4 };

uint64_t lad_hash_words(size_t n, const size_t *words);

/// Collective. lad_share_error, where a rank also fails if one of its claims is not rank 0's.
lad_err lad_compare_ranks(MPI_Comm comm, lad_err err, const lad_claim *claims, size_t n);

/// Collective the first time. On an intracommunicator it begins with lad_share_error, which a rank that has no memory
/// for a context can join. Failures on the copy come back unhandled.
lad_err lad_make_private(lad_context *context);

/// Collective. The same, before a call that waits on the copy where it cannot poll. Under ULFM it first meets the ranks
/// on the program's communicator, since one that has revoked that will not come.
lad_err lad_enter_private(lad_context *context);

/// A further copy, with the topology, for the collectives of one plan. Plans may then start in any order.
typedef struct lad_plan_comm {
    struct lad_plan_comm *next;
    MPI_Comm comm;
} lad_plan_comm;

/// Collective. `made` must not move until it is freed.
lad_err lad_make_plan_comm(lad_context *context, lad_plan_comm *made);
void lad_free_plan_comm(lad_context *context, lad_plan_comm *made);

/// Local, under ULFM. Ends every rank's waits on all the copies.
void lad_revoke_private(lad_context *context);

/// The same if the communicator or its private copy has been revoked. Returns whether it has.
bool lad_follow_revocation(lad_context *context);

/// A rank that leaves a call after this error may be awaited by others, on a copy that the program cannot revoke.
static inline void lad_spread_failure(lad_context *context, lad_err err) {
    if (err == LAD_ERR_PEER_FAILED || err == LAD_ERR_REVOKED) lad_revoke_private(context);
}

/// Collective the first time, and needs the private copy. Where it cannot find out, the machine is empty.
void lad_find_machine(lad_context *context);

bool lad_is_on_machine(const lad_machine *machine, int rank);

/// Local. A tag that none of this rank's live plans sends with. Tags are taken in turn, so one is not soon reused.
lad_err lad_take_plan_tag(lad_context *context, int *tag);
void lad_return_plan_tag(lad_context *context, int tag);

#endif
