/* The guest's side of shared memory. A file without a name is opened through its owner's entry in /proc. That fails
 * between containers, or for another user, and the two ranks then use MPI. A segment stays mapped after its last
 * block has gone, because the next plan will probably use it again. */
#include "transport/shared.h"

#include "base/map.h"
#include "base/settings.h"
#include "base/text.h"
#include "bridge/lifetime.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct lad_mapping {
    struct lad_mapping *next;
    lad_shared_address address; ///< of the block that it was made for
    char *memory;
    size_t users;
} mapping;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static mapping *mappings;
static lad_map by_segment;
static size_t idle_bytes;

static uint64_t key_of(const lad_shared_address *a) {
    return (a->inode ^ a->device << 32) * UINT64_C(0x9E3779B97F4A7C15) + a->segment_offset;
}

static bool same_segment(const lad_shared_address *a, const lad_shared_address *b) {
    return a->device == b->device && a->inode == b->inode && a->segment_offset == b->segment_offset;
}

static void trim(void) {
    for (mapping **link = &mappings, *m; (m = *link);) {
        if (m->users) {
            link = &m->next;
            continue;
        }
        *link = m->next;
        lad_map_remove(&by_segment, key_of(&m->address));
        munmap(m->memory, m->address.segment_size);
        free(m);
    }
    idle_bytes = 0;
    if (!mappings) lad_map_free(&by_segment);
}

void lad_shared_trim_mappings(void) {
    pthread_mutex_lock(&lock);
    trim();
    pthread_mutex_unlock(&lock);
}

/// In another namespace the number may be some other process's, so nothing is opened that is not the very file.
static char *map_segment(const lad_shared_address *a) {
    const lad_phrase path = lad_phrase_of("/proc/%d/fd/%d", a->pid, a->fd);
    struct stat file;
    if (stat(path.text, &file) || file.st_dev != a->device || file.st_ino != a->inode || !S_ISREG(file.st_mode))
        return NULL;
    const int fd = open(path.text, O_RDWR | O_CLOEXEC);
    if (fd < 0) return NULL;
    void *memory = mmap(NULL, a->segment_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)a->segment_offset);
    close(fd);
    return memory == MAP_FAILED ? NULL : memory;
}

static mapping *add_mapping(const lad_shared_address *address) {
    static lad_end_hook hook = {.finalizing = lad_shared_trim_mappings, .ending = lad_shared_trim_mappings};
    lad_at_end(&hook);
    if (idle_bytes > lad_settings.shared_limit || by_segment.len == LAD_MOST_SEGMENTS) trim();
    mapping *m = by_segment.len < LAD_MOST_SEGMENTS ? malloc(sizeof *m) : NULL;
    if (!m) return NULL;
    *m = (mapping){mappings, *address, map_segment(address), 0};
    if (m->memory && !lad_map_put(&by_segment, key_of(address), (uintptr_t)m)) {
        idle_bytes += address->segment_size;
        return mappings = m;
    }
    if (m->memory) munmap(m->memory, address->segment_size);
    free(m);
    return NULL;
}

bool lad_shared_attach(const lad_shared_address *address, lad_shared_block *out) {
    if (!address->pid) return false;
    pthread_mutex_lock(&lock);
    mapping *m = (mapping *)lad_map_get(&by_segment, key_of(address));
    if (!m) m = add_mapping(address);
    const bool attached = m && same_segment(&m->address, address);
    if (attached && !m->users++) idle_bytes -= address->segment_size;
    pthread_mutex_unlock(&lock);
    if (!attached) return false;
    *out = (lad_shared_block){m->memory + address->offset, {.mapping = m}};
    *lad_shared_state(out->memory) = LAD_ATTACHED;
    return true;
}

void lad_shared_detach(lad_shared_block *block) {
    if (!block->memory) return;
    *lad_shared_state(block->memory) = LAD_DETACHED;
    pthread_mutex_lock(&lock);
    if (!--block->mapping->users) idle_bytes += block->mapping->address.segment_size;
    pthread_mutex_unlock(&lock);
    block->memory = NULL;
}
