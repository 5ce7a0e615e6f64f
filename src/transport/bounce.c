#include "transport/bounce.h"

#include "base/pool.h"

#include <string.h>

#ifdef __x86_64__
/// AMD's from Zen 3 on, which brought VPCLMULQDQ along with fast string copies. No other CPU has been measured.
static bool cpu_gains(void) { return __builtin_cpu_is("amd") && __builtin_cpu_supports("vpclmulqdq"); }

/// Not memcpy, since some C libraries avoid this instruction on these CPUs.
static void copy_lines(char *to, const char *from, size_t size) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}
#else
static bool cpu_gains(void) { return false; }
static void copy_lines(char *to, const char *from, size_t size) { memcpy(to, from, size); }
#endif

static bool suits(const lad_data *data, size_t size) {
    enum { LEAST = 1 << 10, MOST = 256 << 10 };
    return !data->dense && !data->on_device && size >= LEAST && size <= MOST;
}

lad_err lad_reserve_bounce(lad_bounce *bounce, const lad_data *data, size_t piece, lad_arena *arena) {
    piece = lad_min_size(piece, data->size);
    if (piece <= bounce->size || !suits(data, piece) || !cpu_gains()) return LAD_OK;
    char *bytes = lad_arena_alloc(arena, piece + LAD_CACHE_LINE, 1);
    LAD_GOT(bytes);
    *bounce = (lad_bounce){bytes, piece};
    return LAD_OK;
}

lad_err lad_pack_for_peer(const lad_bounce *bounce, lad_portion piece) {
    if (piece.size > bounce->size || !suits(piece.data, piece.size)) return lad_move(piece, false);
    // The copy is fast only if both of its sides start a line.
    char *const to = piece.packed;
    const size_t head = (0 - (uintptr_t)to) % LAD_CACHE_LINE;
    piece.packed = bounce->bytes + ((uintptr_t)to - (uintptr_t)bounce->bytes) % LAD_CACHE_LINE;
    LAD_TRY(lad_move(piece, false));
    memcpy(to, piece.packed, head);
    copy_lines(to + head, piece.packed + head, piece.size - head);
    return LAD_OK;
}
