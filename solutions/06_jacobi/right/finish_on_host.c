// Both arrays travel once each way, and the host moves an odd sweep's result.
// expect-warning: excess-transfer
#include "jacobi.h"
#include <math.h>
#include <string.h>

int jacobi(int rows, int cols, double *grid, double *scratch, double tol, int max_sweeps) {
  int n = rows * cols, sweeps = 0;
  double change = INFINITY;
  double *buffers[] = {grid, scratch};
  memcpy(scratch, grid, n * sizeof *grid);
#pragma omp target data map(tofrom : grid[0 : n], scratch[0 : n])
  for (; change > tol && sweeps < max_sweeps; sweeps++) {
    double *old = buffers[sweeps % 2], *new = buffers[1 - sweeps % 2];
    change = 0;
#pragma omp target teams distribute parallel for collapse(2) reduction(max : change)
    for (int r = 1; r < rows - 1; r++)
      for (int c = 1; c < cols - 1; c++) {
        int i = r * cols + c;
        new[i] = 0.25 * (old[i - cols] + old[i - 1] + old[i + 1] + old[i + cols]);
        double moved = fabs(new[i] - old[i]);
        change = moved > change ? moved : change;
      }
  }
  if (sweeps % 2)
    memcpy(grid, scratch, n * sizeof *grid);
  return sweeps;
}
