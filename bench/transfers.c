/* Every layout at every size, on two ranks.
 * Usage: bench-transfers CSV [SIZES [WORD]]   SIZES is like "tsml"; WORD keeps the layouts whose title has it. */
#include "measure.h"
#include "race.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { PACK_DATATYPE, PACK_HAND, SEND, SWAP, PLAN, RATIOS };

/// How many times as fast Lading is.
static void ratios_of(const measurement *m, double *ratio) {
    const double better = fmin(m->transfer[BY_DATATYPE], m->transfer[BY_HAND]);
    ratio[PACK_DATATYPE] = m->packing[BY_DATATYPE] / m->packing[BY_LADING];
    ratio[PACK_HAND] = m->packing[BY_HAND] / m->packing[BY_LADING];
    ratio[SEND] = better / m->transfer[BY_LADING];
    ratio[SWAP] = fmin(m->swap[BY_DATATYPE], m->swap[BY_HAND]) / m->swap[BY_LADING];
    ratio[PLAN] = better / m->transfer[BY_PLAN];
}

static void print_times(FILE *file, const char *format, const measurement *m) {
    for (int k = 0; k < 2 * WAYS; k++) fprintf(file, format, 1e6 * (k < WAYS ? m->packing[k] : m->transfer[k - WAYS]));
}

static void run_size(FILE *csv, int size, const char *word) {
    static const char *const names[SIZES] = {"128 B", "1 KiB", "100 KiB", "10 MiB"};
    double logs[RATIOS] = {0}, ratio[RATIOS];
    int count = 0;
    if (csv)
        printf("\n%-28s %-39s %-39s %s\n%28s%10s%10s%10s%10s%10s%10s%10s%10s%9s%7s%7s%7s%7s%12s\n", names[size],
               "  pack + unpack, us", "  one way, us", "  Lading, times as fast", "", "datatype", "hand", "Lading",
               "memcpy", "datatype", "hand", "lad_send", "plan", "MPI_Pack", "hand", "send", "swap", "plan",
               "1 byte, us");
    for (const layout *l = layouts; l < layouts + layout_count; l++) {
        if (!strstr(l->title, word)) continue;
        const measurement m = measure(l, size, true);
        if (!csv) continue;
        ratios_of(&m, ratio);
        printf("%-28s", l->title);
        print_times(stdout, "%10.2f", &m);
        printf("%9.2f%7.2f%7.2f%7.2f%7.2f%12.2f  %s\n", ratio[0], ratio[1], ratio[2], ratio[3], ratio[4],
               1e6 * m.latency, m.kernel);
        fprintf(csv, "%s,%s,%zu,%s", l->title, names[size], m.bytes, m.kernel);
        print_times(csv, ",%.3f", &m);
        fprintf(csv, ",%.3f,%.3f,%.3f,%.3f\n", 1e6 * m.swap[BY_DATATYPE], 1e6 * m.swap[BY_HAND],
                1e6 * m.swap[BY_LADING], 1e6 * m.latency);
        for (int k = 0; k < RATIOS; k++) logs[k] += log(ratio[k]);
        count++;
    }
    if (!count) return;
    printf("%-110s", "geometric mean");
    for (int k = 0; k < RATIOS; k++) printf("%7.2f", exp(logs[k] / count));
    putchar('\n');
}

int main(int argc, char **argv) {
    lad_init(&argc, &argv);
    require(lad_size(MPI_COMM_WORLD) == 2 && argc > 1, "usage: bench-transfers CSV [SIZES [WORD]], on 2 ranks");
    FILE *csv = NULL;
    if (lad_rank(MPI_COMM_WORLD) == 0) {
        csv = fopen(argv[1], "w");
        require(csv != NULL, "cannot write the CSV file");
        fputs("layout,size,bytes,kernel,pack_datatype_us,pack_hand_us,pack_lading_us,pack_memcpy_us,send_datatype_us,"
              "send_hand_us,send_lading_us,send_plan_us,swap_datatype_us,swap_hand_us,swap_lading_us,latency_us\n",
              csv);
    }
    for (int size = 0; size < SIZES; size++)
        if (argc < 3 || strchr(argv[2], "tsml"[size])) run_size(csv, size, argc > 3 ? argv[3] : "");
    require(!csv || fclose(csv) == 0, "cannot write the CSV file");
    return lad_finalize();
}
