#include "pack/space.h"

#include "base/options.h"
#include "base/pool.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static lad_space spaces[LAD_MAX_SPACES];
static atomic_size_t nspaces;

static lad_err add(const lad_space *space) {
    for (size_t i = 0; i < nspaces; i++)
        if (spaces[i].locate == space->locate) return LAD_OK;
    LAD_REQUIRE(nspaces < LAD_MAX_SPACES, LAD_ERR_LIMIT, "there can be at most %d memory spaces", LAD_MAX_SPACES);
    spaces[nspaces] = *space;
    nspaces++;
    return LAD_OK;
}

lad_err lad_add_space(const lad_space *space) {
    LAD_OPTIONS(lad_space, s, space);
    LAD_TRY(s_error);
    LAD_REQUIRE(s.name && s.locate && s.allocate && s.release && s.copy && s.pack && s.unpack && s.synchronize,
                LAD_ERR_ARG, "a memory space needs its size, a name and all its functions from locate to synchronize");
    pthread_mutex_lock(&lock);
    const lad_err err = add(&s);
    pthread_mutex_unlock(&lock);
    return err;
}

lad_err lad_space_fail(lad_err code, const char *cause) {
    return LAD_FAIL(code ? code : LAD_ERR_DEVICE, "%s", cause ? cause : "the memory space failed");
}

static lad_err find_space(lad_data *data) {
    const size_t n = nspaces;
    LAD_REQUIRE(n, LAD_ERR_UNSUPPORTED,
                "it is marked lad_device, but there is no memory space: link lading::cuda or lading::hip, or call "
                "lad_add_space");
    for (data->space = spaces; data->space < spaces + n; data->space++) {
        LAD_TRY(data->space->locate(lad_data_start(data), &data->queue.device));
        if (data->queue.device != LAD_HOST) return LAD_OK;
    }
    return LAD_FAIL(LAD_ERR_BUFFER, "it is marked lad_device, but %p is not %s device memory",
                    (void *)lad_data_start(data), n == 1 ? spaces->name : "any");
}

static lad_err check_held(const lad_data *data, const char *address) {
    int device;
    LAD_TRY(data->space->locate(address, &device));
    LAD_REQUIRE(device == data->queue.device, LAD_ERR_BUFFER, "it reaches %p, which is not memory of %s device %d",
                (const void *)address, data->space->name, data->queue.device);
    return LAD_OK;
}

lad_err lad_space_check_move(const lad_data *data, ptrdiff_t distance) {
    if (!data->on_device) return LAD_OK;
    LAD_TRY(check_held(data, lad_address(lad_data_start(data), distance)));
    return check_held(data, lad_address(lad_address(NULL, data->reach.high - 1), distance));
}

/// A list need not be marked to be on the device.
static lad_err attach_indices(lad_data *data) {
    lad_ints *list = &data->pick;
    const size_t size = lad_basics[list->basic].size;
    int device;
    LAD_TRY(data->space->locate(list->data, &device));
    LAD_REQUIRE(device == data->queue.device || (device == LAD_HOST && !list->on_device), LAD_ERR_BUFFER,
                "its indices are not on its %s device", data->space->name);
    list->on_device = device != LAD_HOST;
    if (!list->on_device) return lad_check_indices(data);
    LAD_REQUIRE(size <= 8 && ((uintptr_t)list->data | lad_magnitude(list->stride)) % size == 0, LAD_ERR_TYPE,
                "indices on a device must be aligned, and of at most 64 bits");
    return check_held(data, lad_address(list->data, (ptrdiff_t)(list->count - 1) * list->stride));
}

/// A join takes the place of its first member that is on a device.
static lad_err attach_members(lad_data *join) {
    join->space = NULL;
    join->scattered = false;
    for (size_t i = 0; i < join->nmembers; i++) {
        lad_data *member = &join->members[i];
        if (member->on_device) LAD_TRY(lad_space_attach(member));
        if (member->on_device && !join->space) {
            join->space = member->space;
            join->queue = member->queue;
        }
        join->scattered |= member->size && !lad_same_device(join, member);
    }
    return LAD_OK;
}

lad_err lad_space_attach(lad_data *data) {
    if (data->is_list) return attach_members(data);
    data->scattered = false;
    LAD_TRY(find_space(data));
    LAD_TRY(check_held(data, lad_address(NULL, data->reach.high - 1)));
    return data->picked == LAD_NO_AXIS ? LAD_OK : attach_indices(data);
}

static void give_back(void *block) { lad_pool_give(*(const lad_block *)block); }

lad_err lad_space_staging(const lad_space *space, int device, size_t size, lad_arena *arena, char **out) {
    lad_block *block = lad_arena_alloc(arena, 1, sizeof *block);
    LAD_GOT(block);
    *block = lad_pool_take((lad_block){.size = size, .release = space->release, .place = device});
    if (!block->memory) LAD_TRY(space->allocate(device, block->size, &block->memory));
    *out = block->memory;
    return lad_arena_defer(arena, give_back, block);
}

lad_err lad_space_drain(const lad_space *space, lad_device_queue queue) {
    lad_saved_error first;
    lad_save_error(&first);
    space->synchronize(queue);
    return lad_restore_error(&first);
}

lad_err lad_space_stand_in(const void *address, lad_arena *arena, const lad_space **space, char **out) {
    const lad_space *const end = spaces + nspaces;
    int device = LAD_HOST;
    *out = lad_address(address, 0);
    for (*space = spaces; address && *space < end; ++*space) {
        LAD_TRY((*space)->locate(address, &device));
        if (device != LAD_HOST) return LAD_OK;
    }
    *out = NULL;
    for (*space = spaces; *space < end; ++*space)
        if ((*space)->current && !(*space)->current(&device)) return lad_space_staging(*space, device, 1, arena, out);
    return LAD_OK;
}
