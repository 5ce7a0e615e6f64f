/* The owner's side of shared memory.
 *
 * All of it is one file in /dev/shm that has no name, so nothing is left however the job ends. The file is cut into
 * segments, each of which holds blocks of one size. A segment's pages are allocated before they are used, so that a
 * full /dev/shm shows here and not as SIGBUS later. Offsets are never reused, which lets guests keep their mappings. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for O_TMPFILE and fallocate
#include "transport/shared.h"

#include "base/arith.h"
#include "base/pool.h"
#include "base/settings.h"
#include "bridge/lifetime.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

typedef struct lad_segment {
    struct lad_segment *next;
    char *memory;
    size_t offset, size, block_size;
    size_t backed;      ///< the bytes that have pages; all, unless the segment is one block
    uint64_t all, used; ///< a bit for each block
    uint64_t withdrawn; ///< those of the used that only a guest still holds
} segment;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    int fd;
    struct stat identity;
    size_t end, reserved, nsegments;
    segment *segments; ///< the latest to give a block comes first
} pool = {.fd = -1};

static char *block_at(const segment *s, int i) { return s->memory + (size_t)i * s->block_size + LAD_SHARED_ALIGN; }

/// Takes back the blocks that their guests have let go of since.
static void reclaim(segment *s) {
    for (uint64_t left = s->withdrawn; left; left &= left - 1) {
        const int i = __builtin_ctzll(left);
        if (*lad_shared_state(block_at(s, i)) == LAD_ATTACHED) continue;
        s->withdrawn &= ~(UINT64_C(1) << i);
        s->used &= ~(UINT64_C(1) << i);
    }
}

static void free_pages(size_t offset, size_t size) {
    (void)fallocate(pool.fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)offset, (off_t)size);
}

static void trim(void) {
    for (segment **link = &pool.segments, *s; (s = *link);) {
        reclaim(s);
        if (s->used) {
            link = &s->next;
            continue;
        }
        *link = s->next;
        munmap(s->memory, s->size);
        free_pages(s->offset, s->size);
        pool.reserved -= s->size;
        pool.nsegments--;
        free(s);
    }
}

void lad_shared_trim_segments(void) {
    pthread_mutex_lock(&lock);
    trim();
    pthread_mutex_unlock(&lock);
}

static bool open_file(void) {
    static lad_end_hook hook = {.finalizing = lad_shared_trim_segments, .ending = lad_shared_trim_segments};
    if (pool.fd >= 0) return true;
    lad_at_end(&hook);
    pool.fd = open("/dev/shm", O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    return pool.fd >= 0 && fstat(pool.fd, &pool.identity) == 0;
}

/// MPI touches the pages of its own files only as it needs them, and dies if there are none. So half of /dev/shm, or
/// 1 GiB if that is less, stays free even if all rivals take as much at once.
static bool has_room(size_t size, int rivals) {
    struct statvfs space;
    if (size > lad_settings.shared_limit - pool.reserved || fstatvfs(pool.fd, &space)) return false;
    const size_t available = space.f_bavail * space.f_frsize;
    const size_t spared = lad_min_size(space.f_blocks * space.f_frsize / 2, (size_t)1 << 30);
    return available > spared && size <= (available - spared) / (size_t)rivals;
}

/// Gives pages to the segment's first `size` bytes.
static bool back(segment *s, size_t size) {
    if (size <= s->backed) return true;
    const size_t more = size - s->backed;
    if (posix_fallocate(pool.fd, (off_t)(s->offset + s->backed), (off_t)more)) {
        free_pages(s->offset + s->backed, more);
        return false;
    }
    s->backed = size;
    return true;
}

/// Deferred pages count too, since a round may be unable to start without them.
static bool may_add_segment(size_t size, int rivals) {
    struct rlimit file_size; // passing it raises SIGXFSZ
    if (!open_file()) return false;
    if (pool.nsegments == LAD_MOST_SEGMENTS || !has_room(size, rivals)) trim();
    return has_room(size, rivals) && pool.nsegments < LAD_MOST_SEGMENTS && !getrlimit(RLIMIT_FSIZE, &file_size) &&
           pool.end + size <= file_size.rlim_cur;
}

static size_t whole_pages(size_t size) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return (size + page - 1) / page * page;
}

/// `needed` bytes of each block must have pages.
static segment *add_segment(size_t block_size, size_t needed, int rivals) {
    enum { USUAL_SIZE = 128 << 10, MOST_BLOCKS = 64 };
    const size_t n = lad_max_size(lad_min_size(USUAL_SIZE / block_size, MOST_BLOCKS), 1);
    const size_t size = whole_pages(n * block_size);
    segment *s = may_add_segment(size, rivals) ? malloc(sizeof *s) : NULL;
    if (!s) return NULL;
    *s = (segment){NULL,       mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, pool.fd, (off_t)pool.end),
                   pool.end,   size,
                   block_size, .all = UINT64_MAX >> (MOST_BLOCKS - n)};
    if (s->memory == MAP_FAILED || !back(s, n == 1 ? whole_pages(needed) : size)) {
        if (s->memory != MAP_FAILED) munmap(s->memory, size);
        free(s);
        return NULL;
    }
    pool.end += size;
    pool.reserved += size;
    pool.nsegments++;
    s->next = pool.segments;
    return pool.segments = s;
}

static segment *find_segment(size_t block_size, size_t needed) {
    for (segment **link = &pool.segments, *s; (s = *link); link = &s->next) {
        if (s->block_size != block_size || s->backed < needed) continue;
        reclaim(s);
        if (s->used == s->all) continue;
        *link = s->next;
        s->next = pool.segments;
        return pool.segments = s;
    }
    return NULL;
}

static void take_block(segment *s, lad_shared_block *out, lad_shared_address *address) {
    const int i = __builtin_ctzll(~s->used);
    s->used |= UINT64_C(1) << i;
    *out = (lad_shared_block){block_at(s, i), {.segment = s}};
    *lad_shared_state(out->memory) = LAD_OFFERED;
    *address = (lad_shared_address){.pid = getpid(),
                                    .fd = pool.fd,
                                    .device = pool.identity.st_dev,
                                    .inode = pool.identity.st_ino,
                                    .segment_offset = s->offset,
                                    .segment_size = s->size,
                                    .offset = (uint64_t)(out->memory - s->memory)};
}

bool lad_shared_offer(size_t size, size_t deferred, int rivals, lad_shared_block *out, lad_shared_address *address) {
    if (size > lad_settings.shared_limit || size > LAD_MAX_SIZE / 2) return false;
    const size_t rounded = lad_size_class(size + LAD_SHARED_ALIGN);
    const size_t block_size = (rounded + LAD_SHARED_ALIGN - 1) / LAD_SHARED_ALIGN * LAD_SHARED_ALIGN;
    const size_t needed = deferred ? size + LAD_SHARED_ALIGN - deferred : block_size;
    pthread_mutex_lock(&lock);
    segment *s = find_segment(block_size, needed);
    if (!s) s = add_segment(block_size, needed, rivals);
    if (s) take_block(s, out, address);
    pthread_mutex_unlock(&lock);
    return s != NULL;
}

bool lad_shared_complete(const lad_shared_block *block) {
    pthread_mutex_lock(&lock);
    const bool backed = back(block->segment, block->segment->size);
    pthread_mutex_unlock(&lock);
    return backed;
}

bool lad_shared_is_attached(const lad_shared_block *block) {
    return block->memory && *lad_shared_state(block->memory) != LAD_OFFERED;
}

void lad_shared_withdraw(lad_shared_block *block) {
    if (!block->memory) return;
    segment *s = block->segment;
    pthread_mutex_lock(&lock);
    s->withdrawn |= UINT64_C(1) << (size_t)(block->memory - s->memory) / s->block_size;
    pthread_mutex_unlock(&lock);
    block->memory = NULL;
}
