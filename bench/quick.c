/* The short table of `make run`: a few strided transfers between two ranks. */
#include "measure.h"
#include "race.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    static const char *const shown[] = {"x-face", "blocks of 5", "FFT", "2 fields", "1 image", "reversed"};
    lad_init(&argc, &argv);
    require(lad_size(MPI_COMM_WORLD) == 2, "this runs on 2 ranks");
    const bool prints = lad_rank(MPI_COMM_WORLD) == 0;
    if (prints)
        printf("%-24s %12s %18s %18s   %s\n", "100 KiB one way, in us", "MPI datatype", "lad_send", "a plan", "kernel");
    for (const layout *l = layouts; l < layouts + layout_count; l++) {
        for (size_t k = 0; k < sizeof shown / sizeof *shown; k++) {
            if (strncmp(l->title, shown[k], strlen(shown[k])) != 0) continue;
            const measurement m = measure(l, MEDIUM, false);
            const double *t = m.transfer;
            if (prints)
                printf("%-24s %12.1f %9.1f (%5.1fx) %9.1f (%5.1fx)   %s\n", l->title, 1e6 * t[BY_DATATYPE],
                       1e6 * t[BY_LADING], t[BY_DATATYPE] / t[BY_LADING], 1e6 * t[BY_PLAN], t[BY_DATATYPE] / t[BY_PLAN],
                       m.kernel);
        }
    }
    return lad_finalize();
}
