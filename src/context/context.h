/* What Lading keeps for a communicator. */
#ifndef LAD_CONTEXT_CONTEXT_H
#define LAD_CONTEXT_CONTEXT_H

#include "base/map.h"
#include "check/state.h"
#include "profile/calls.h"

/// Tags on the private communicator.
enum {
    LAD_SPARSE_TAG, ///< and the next
    LAD_HALO_TAG = 2,
    LAD_AGREEMENT_TAG,
    LAD_TALLY_TAG,
    LAD_FRAGMENT_TAG,
    LAD_REPLY_TAG,
    LAD_UNUSED_TAG, ///< no message has it
    LAD_FIRST_PLAN_TAG
};

/// The ranks that this one may share memory with.
typedef struct {
    bool known;
    bool crowded;   ///< the machine has more ranks than cores
    int population; ///< the communicator's ranks on the machine, whatever LADING_SHARED_RANKS says
    int size;
    int *ranks; ///< ascending
} lad_machine;

/// It lasts while the communicator does, or anything that has retained it.
typedef struct lad_context {
    MPI_Comm comm;  ///< MPI_COMM_NULL once the program has freed it
    int rank, size; ///< on an intercommunicator, the size is the remote group's
    int local_size;
    bool inter;
    bool is_counted; ///< those of the predefined communicators are not
    atomic_size_t users;
    MPI_Errhandler last_handler; ///< of a communicator that was freed, if there is a private one to call it on

    /* Only collective calls change these. */
    MPI_Comm private_comm;  ///< see private.h; MPI_COMM_NULL until it is needed
    MPI_Comm merged_comm;   ///< the same; but for an intercommunicator, an intracommunicator of both its groups
    int merged_rank;        ///< this rank's in that
    unsigned sparse_round;  ///< sparse exchanges so far
    unsigned distributions; ///< grids and index maps so far
    lad_machine machine;

    pthread_mutex_t lock; ///< for the next three
    struct lad_plan_comm *plan_comms;
    lad_map plan_tags; ///< those in use
    int last_plan_tag;

    lad_check_state check; ///< under LADING_CHECK
} lad_context;

/// A table by handle spares most calls MPI's search for an attribute. A communicator whose slot is taken has none.
typedef struct {
    _Alignas(32) _Atomic(MPI_Comm) comm;
    atomic_uint short_peers; ///< ranks below this may take the short paths: all of them, or under the checks none
    atomic_uint flat_peers;  ///< the same for p2p/flat.c, which does not even test for a profile; so under one, none
    _Atomic(lad_context *) flat_context; ///< the next, if collectives may take the flat path; otherwise NULL
    _Atomic(lad_context *) context;
} lad_context_slot;

enum { LAD_CONTEXT_BITS = 10 };
extern lad_context_slot lad_context_slots[1 << LAD_CONTEXT_BITS] __attribute__((visibility("hidden")));

static inline lad_context_slot *lad_slot_for(MPI_Comm comm) {
    lad_context_slot *slot =
        &lad_context_slots[(uint32_t)(uintptr_t)comm * UINT32_C(0x9E3779B1) >> (32 - LAD_CONTEXT_BITS)];
    __asm__("" : "+r"(slot)); // GCC would work out each atomic member's address anew
    return slot;
}

/// An empty slot holds a zeroed handle, but has no peers and no context.
static inline bool lad_slot_holds(const lad_context_slot *slot, MPI_Comm comm) {
    return atomic_load_explicit(&slot->comm, memory_order_acquire) == comm;
}

static inline unsigned lad_peers_of(MPI_Comm comm, bool flat) {
    const lad_context_slot *slot = lad_slot_for(comm);
    return __builtin_expect(lad_slot_holds(slot, comm), 1)
               ? atomic_load_explicit(flat ? &slot->flat_peers : &slot->short_peers, memory_order_relaxed)
               : 0;
}

/* The ranks that a message may reach by a short path: all, or none. */
static inline unsigned lad_short_peers(MPI_Comm comm) { return lad_peers_of(comm, false); }
static inline unsigned lad_flat_peers(MPI_Comm comm) { return lad_peers_of(comm, true); }

/// Returns from a collective's public function, unless the flat path has declined.
#define LAD_TRY_FLAT(attempt, comm, site, name)                                                         \
    do {                                                                                                \
        const lad_err outcome_ = (attempt);                                                             \
        if (outcome_ != LAD_DECLINED) return outcome_ ? lad_raise(outcome_, comm, site, name) : LAD_OK; \
    } while (0)

/// The same for the short path, which may be profiled.
#define LAD_TRY_SMALL(attempt, comm, site, name) \
    LAD_TRY_FLAT(LAD_PROFILED_COLLECTIVE(attempt, comm, site, name), comm, site, name)

/// The communicator's context, if a collective with this root may take the short path; or with `flat`, the flat one.
LAD_ALWAYS_INLINE const lad_context *lad_context_for_path(bool flat, MPI_Comm comm, int root) {
    const lad_context_slot *slot = lad_slot_for(comm);
    if (!lad_slot_holds(slot, comm)) return NULL;
    const lad_context *context =
        atomic_load_explicit(flat ? &slot->flat_context : &slot->context, memory_order_relaxed);
    if (!context || (!flat && (context->inter || !atomic_load_explicit(&slot->short_peers, memory_order_relaxed))))
        return NULL;
    return (unsigned)root < (unsigned)context->size && !lad_hides_errors(comm) ? context : NULL;
}

static inline const lad_context *lad_short_context(MPI_Comm comm, int root) {
    return lad_context_for_path(false, comm, root);
}

lad_err lad_find_context(MPI_Comm comm, lad_context **out);

/// Local. Starts Lading if need be, and refuses a handle that is no communicator.
static inline lad_err lad_context_of(MPI_Comm comm, lad_context **out) {
    const lad_context_slot *slot = lad_slot_for(comm);
    *out = lad_slot_holds(slot, comm) ? atomic_load_explicit(&slot->context, memory_order_relaxed) : NULL;
    return __builtin_expect(*out != NULL, 1) ? LAD_OK : lad_find_context(comm, out);
}

/// Returns the new number of users.
static inline size_t lad_count_user(lad_context *context, size_t change) {
    if (lad_library.threaded) return atomic_fetch_add(&context->users, change) + change;
    const size_t users = atomic_load_explicit(&context->users, memory_order_relaxed) + change;
    atomic_store_explicit(&context->users, users, memory_order_relaxed);
    return users;
}

static inline lad_context *lad_context_retain(lad_context *context) {
    if (context->is_counted) lad_count_user(context, 1);
    return context;
}

static inline int lad_size_of_all_groups(const lad_context *context) {
    return context->inter ? context->size + context->local_size : context->size;
}

void lad_context_destroy(lad_context *context);

static inline void lad_context_release(lad_context *context) {
    if (context && context->is_counted && !lad_count_user(context, SIZE_MAX)) lad_context_destroy(context);
}

/// lad_raise, also after the communicator was freed.
lad_err lad_raise_on_context(lad_err code, const lad_context *context, const char *site, const char *call);

/// Refuses a rank that the communicator lacks. `role` is "destination" or the like.
static inline lad_err lad_check_rank(const lad_context *context, int rank, const char *role) {
    LAD_REQUIRE(rank >= 0 && rank < context->size, LAD_ERR_RANK, "the %s is %d, but the ranks are 0 to %d", role, rank,
                context->size - 1);
    return LAD_OK;
}

#endif
