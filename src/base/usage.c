#include "base/usage.h"

#include <time.h>

uint64_t lad_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

lad_usage *lad_thread_usage(void) {
    static _Thread_local lad_usage usage;
    return &usage;
}

void lad_add_usage(size_t bytes, unsigned facts) {
    lad_usage *usage = lad_thread_usage();
    usage->bytes += bytes;
    usage->facts |= facts;
}

uint64_t lad_time_packing(size_t size, unsigned facts) {
    enum { TIMED_ABOVE = 4096 };
    lad_usage *usage = lad_thread_usage();
    usage->facts |= facts;
    if (size <= TIMED_ABOVE || usage->is_packing) return 0;
    usage->is_packing = true;
    return lad_clock();
}

void lad_add_packing(uint64_t start) {
    lad_usage *usage = lad_thread_usage();
    usage->packing += lad_clock() - start;
    usage->is_packing = false;
}
