/* Lading's call, with a plan and without, against up to two other ways. */
#ifndef BENCH_DUEL_H
#define BENCH_DUEL_H

#include "peers.h"

typedef struct {
    void *context;
    void (*call)(void *context, lad_plan *plan); ///< the plan may be NULL
    contender *reset;                            ///< sets the input, and spoils the output
    bool (*is_right)(void *context);
    peer rivals[2]; ///< one whose `run` is NULL is left out
} duel;

void print_heading(const char *title, const char *first_rival, const char *second_rival);

/// Collective. Checks every contender's result, prints a row, and frees the rivals.
__attribute__((format(printf, 2, 3))) void fight(const duel *d, const char *label, ...);

/// The geometric means of the rows since the heading.
void print_means(void);

#endif
