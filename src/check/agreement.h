/* Before a checked collective, every rank learns what every other is about to call. */
#ifndef LAD_CHECK_AGREEMENT_H
#define LAD_CHECK_AGREEMENT_H

#include "bridge/posts.h"
#include "check/label.h"

enum {
    LAD_IS_ASYNC = 1,
    LAD_IS_COUNTS_KNOWN = 2,
    LAD_IS_LARGE = 4,
    LAD_IS_SPARSE = 8,
    LAD_IS_IN_PLACE = 16,
    LAD_IS_OBJECT = 32
};

#define LAD_NO_BLOCK UINT64_MAX

/// The root of a rank that passes MPI_PROC_NULL.
enum { LAD_OTHER_ROOT = -1 };

typedef struct {
    char call[24], op[16];
    int32_t root;
    uint16_t options;
    int16_t refusal;  ///< the rank's own error, if it has one
    uint64_t block;   ///< bytes for each rank, or LAD_NO_BLOCK where those may differ
    uint64_t shares;  ///< a hash of whatever else must be the same everywhere
    uint64_t balance; ///< hashes of the blocks to be sent, less those of the blocks expected: 0 over all ranks
    bool sends, idle; ///< between groups: this rank's is the one that sends; it has no buffer in this direction
    lad_pattern_digest type;
    lad_label label;
} lad_intent;

typedef struct lad_agreement lad_agreement;

/// Up to this many ranks agree faster by direct messages than by a collective.
enum { LAD_FEW_RANKS = 8 };

/// The ranks, and how they reach each other.
typedef struct {
    MPI_Comm comm;
    int rank, size;
    int tag; ///< for direct messages among a few ranks, on a private communicator; otherwise negative
} lad_agreement_party;

/// Local. Between the groups of an intercommunicator there are two intents, one for each direction.
/// Free it even after a failure.
lad_err lad_agreement_make(lad_agreement_party party, const lad_intent *mine, size_t n, lad_agreement **out);

/// Starts the exchange. It does not block.
lad_err lad_agreement_start(lad_agreement *agreement);

/// Returns whether the exchange is over.
bool lad_agreement_test(lad_agreement *agreement);

/// Once it is. The result is the same on all ranks, but for one that was refused itself: that gets LAD_OK.
lad_err lad_agreement_result(const lad_agreement *agreement);

/// Whether a lower rank was refused too, and so is the one to report.
bool lad_agreement_is_secondary(const lad_agreement *agreement);

/// Whom an unfinished agreement waits for.
lad_phrase lad_agreement_missing(const lad_agreement *agreement);

/// An unfinished one is kept until MPI is done with it.
void lad_agreement_free(lad_agreement *agreement);

#endif
