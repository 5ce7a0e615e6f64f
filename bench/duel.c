#include "duel.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static double log_leads, log_costs;
static int rows;
static lad_plan plan;

static void with_plan(void *unused) { (void)unused, lad_execute(&plan); }
static void without_plan(void *d) { ((const duel *)d)->call(((const duel *)d)->context, NULL); }
static void first_rival(void *d) { ((const duel *)d)->rivals[0].run(((const duel *)d)->rivals[0].state); }
static void second_rival(void *d) { ((const duel *)d)->rivals[1].run(((const duel *)d)->rivals[1].state); }

void print_heading(const char *title, const char *first, const char *second) {
    log_leads = log_costs = rows = 0;
    if (lad_rank(MPI_COMM_WORLD) == 0)
        printf("\n%-34s%12s%12s%12s%12s%12s%12s\n", title, first, second, "plan, us", "no plan", "plan's lead",
               "no plan");
}

void fight(const duel *d, const char *label, ...) {
    contender *ways[] = {with_plan, without_plan, NULL, NULL};
    duel copy = *d;
    int n = 2;
    if (d->rivals[0].run) ways[n++] = first_rival;
    if (d->rivals[1].run) ways[n++] = second_rival;
    d->call(d->context, &plan);
    lad_commit(MPI_COMM_WORLD, &plan);
    for (int k = 0; k < n; k++) {
        d->reset(d->context);
        ways[k](&copy);
        require(d->is_right(d->context), label);
    }
    double seconds[MOST_CONTENDERS], theirs[2];
    race(MPI_COMM_WORLD, 21, n, ways, &copy, seconds);
    lad_plan_free(&plan);
    for (int i = 2; i-- > 0;) {
        theirs[i] = d->rivals[i].run ? seconds[--n] : (double)NAN;
        if (d->rivals[i].free) d->rivals[i].free(d->rivals[i].state);
    }
    if (lad_rank(MPI_COMM_WORLD) != 0) return;

    char text[64];
    va_list args;
    va_start(args, label);
    vsnprintf(text, sizeof text, label, args);
    va_end(args);
    const double lead = fmin(theirs[0], theirs[1]) / seconds[0], cost = seconds[0] / seconds[1];
    printf("%-34s%12.2f%12.2f%12.2f%12.2f%12.2f%12.2f\n", text, 1e6 * theirs[0], 1e6 * theirs[1], 1e6 * seconds[0],
           1e6 * seconds[1], lead, cost);
    log_leads += log(lead), log_costs += log(cost), rows++;
}

void print_means(void) {
    if (rows) printf("%-82s%12.2f%12.2f\n", "geometric mean", exp(log_leads / rows), exp(log_costs / rows));
}
