/* What heat.c and cuda/heat.c share: the plate, and showing the result. */
#ifndef PLATE_H
#define PLATE_H

#include <lading.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 96, COLUMNS = 192, STEPS = 400 };

/// A hot ring and a hot bar. The plate's edge stays at 0.
static double initial(int y, int x) {
    const double radius = hypot(y - 48, x - 56);
    return (radius > 22 && radius < 34) || (x > 118 && x < 170 && abs(y - 48 - (x - 144) / 2) < 9) ? 1 : 0;
}

/// This rank's block at the start, with a ring of ghost cells. The caller frees it.
static void *initial_cells(const lad_grid *g) {
    double(*u)[g->local[1]] = lad_grid_alloc(g, sizeof(double));
    for (int y = 0; y < g->count[0]; y++)
        for (int x = 0; x < g->count[1]; x++) u[y + 1][x + 1] = initial((int)g->start[0] + y, (int)g->start[1] + x);
    return u;
}

/// Leaves the whole plate on rank 0.
typedef void simulation(MPI_Comm comm, double (*plate)[COLUMNS]);

static void draw(double (*plate)[COLUMNS]) {
    static const char shades[] = " .:-=+*#%@";
    for (int y = 2; y < ROWS; y += 5) {
        for (int x = 1; x < COLUMNS; x += 3) putchar(shades[(int)fmin(9, plate[y][x] * 14)]);
        putchar('\n');
    }
}

static bool write_image(const char *path, double (*plate)[COLUMNS]) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    fprintf(file, "P6\n%d %d\n255\n", COLUMNS, ROWS);
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++)
            for (int channel = 0; channel < 3; channel++)
                fputc((int)(255 * fmax(0, fmin(1, 3.6 * plate[y][x] - channel))), file);
    const bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

/// Shows the plate, and checks it against a run on this rank alone.
static int report(simulation *simulate, double (*plate)[COLUMNS], const char *path) {
    static double alone[ROWS][COLUMNS];
    simulate(MPI_COMM_SELF, alone);
    int different = 0;
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < COLUMNS; x++)
            different += memcmp((const char *)&plate[y][x], (const char *)&alone[y][x], sizeof(double)) != 0;
    draw(plate);
    if (!write_image(path, plate)) {
        perror(path);
        return EXIT_FAILURE;
    }
    printf("%d steps; %d cells differ by a bit from one run on one rank. The image is in %s\n", STEPS, different, path);
    return different ? EXIT_FAILURE : EXIT_SUCCESS;
}

#endif
