#include "profile/hints.h"

#include <string.h>

static bool is_call(const lad_summary *row, const char *name) { return strcmp(row->name.call, name) == 0; }

/// The rank that comes last to an exchange waits least in it. The calls that are left out do not wait for a peer, or do
/// much else.
static bool waits_for_one_rank(const lad_summary *row) {
    static const char *const others[] = {"lad_send",     "lad_start",     "lad_test",     "lad_test_any",
                                         "lad_try_recv", "lad_sort",      "lad_sort_by",  "lad_save",
                                         "lad_load",     "lad_exact_sum", "lad_exact_dot"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (is_call(row, others[i])) return false;
    return row->ranks > 1 && !(row->facts & LAD_CALLS_VARY) && row->packing < row->time / 4 &&
           row->least < row->second_least / 3;
}

static bool suits_a_plan(const lad_summary *row) {
    enum { REPEATS = 100, BYTES = 16 << 10 };
    return (is_call(row, "lad_send") || is_call(row, "lad_recv") || is_call(row, "lad_sendrecv") ||
            is_call(row, "lad_halo")) &&
           row->facts & (LAD_WAS_PACKED | LAD_USED_DATATYPE) && !(row->facts & (LAD_WAS_PLANNED | LAD_SIZES_VARY)) &&
           row->calls / (uint64_t)row->ranks >= REPEATS && row->bytes / row->calls >= BYTES;
}

lad_phrase lad_hint_for(const lad_summary *row, const lad_profile *profile) {
    if (!*row->name.call || row->time < profile->run / 20) return (lad_phrase){""};
    if (row->facts & LAD_USED_GENERAL_KERNEL && row->packing > row->time / 4)
        return lad_phrase_of("uses the slow general kernel: see lad_explain of its view");
    if (waits_for_one_rank(row)) return lad_phrase_of("mostly waits for rank %d", row->fastest);
    if (row->facts & LAD_FELL_BACK) return lad_phrase_of("fell back from shared memory: see LADING_SHARED_LIMIT");
    if (suits_a_plan(row)) return lad_phrase_of("repeats one exchange, which is faster as a plan");
    return (lad_phrase){""};
}
