#include <lading/core.h>

#include <stdio.h>

int main(void) {
    const int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    int column[2];
    if (lad_copy(lad_slice(grid, LAD_ALL, 1), column)) return 1;
    printf("column %d %d\n", column[0], column[1]);
    return 0;
}
