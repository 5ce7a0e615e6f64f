/* The process's pool of shared memory. It is an optimisation, so nothing here fails: it only says no. */
#ifndef LAD_TRANSPORT_SHARED_H
#define LAD_TRANSPORT_SHARED_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// How another process of the machine finds a block. It is plain data, to be sent.
typedef struct {
    int32_t pid, fd; ///< a pid of 0 means no block
    uint64_t device, inode;
    uint64_t segment_offset, segment_size; ///< in the owner's file
    uint64_t offset;                       ///< in the segment
} lad_shared_address;

/// A block as its owner or its one guest has it.
typedef struct lad_shared_block {
    char *memory; ///< aligned to LAD_SHARED_ALIGN; NULL if there is no block
    union {
        struct lad_segment *segment; ///< the owner's
        struct lad_mapping *mapping; ///< the guest's
    };
} lad_shared_block;

/// Neighbouring cache lines are fetched together, so what different ranks write is kept two apart.
enum { LAD_SHARED_ALIGN = 128 };

/// Reserves `size` bytes, which are not zeroed, for one other process or this one to attach. `rivals` processes,
/// this one among them, may be reserving at the same moment. The last `deferred` bytes may get no pages yet.
bool lad_shared_offer(size_t size, size_t deferred, int rivals, lad_shared_block *out, lad_shared_address *address);

/// For the owner: gives the block the pages that were deferred. Only a full /dev/shm refuses.
bool lad_shared_complete(const lad_shared_block *block);

bool lad_shared_attach(const lad_shared_address *address, lad_shared_block *out);

/// For the owner, once the guest has had its chance.
bool lad_shared_is_attached(const lad_shared_block *block);

/// Each side lets go when it likes. The memory is reused once both have. They take a block without memory too.
void lad_shared_withdraw(lad_shared_block *block);
void lad_shared_detach(lad_shared_block *block);

/* These give the system back what is not in use. */
void lad_shared_trim_segments(void);
void lad_shared_trim_mappings(void);

/* For the two sides' files. */

/// Each segment is a mapping, and a process may have only so many.
enum { LAD_MOST_SEGMENTS = 8192 };

enum { LAD_OFFERED, LAD_ATTACHED, LAD_DETACHED };

/// The word in front of every block.
static inline atomic_int *lad_shared_state(char *memory) { return (atomic_int *)(void *)(memory - LAD_SHARED_ALIGN); }

#endif
