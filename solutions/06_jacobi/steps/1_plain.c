// Step 1: the grids stay on the device, and one thread updates one point.
#include "jacobi.h"

#include <math.h>

int jacobi(int rows, int cols, double *grid, double *scratch, double tol, int max_sweeps) {
  size_t n = (size_t)rows * cols;
  int sweeps = 0;

#pragma omp target data map(tofrom : grid[0 : n]) map(alloc : scratch[0 : n])
  while (sweeps < max_sweeps) {
    double change = 0;
#pragma omp target teams distribute parallel for collapse(2) reduction(max : change)
    for (int i = 1; i < rows - 1; i++)
      for (int j = 1; j < cols - 1; j++) {
        size_t at = (size_t)i * cols + j;
        scratch[at] = 0.25 * (grid[at - cols] + grid[at + cols] + grid[at - 1] + grid[at + 1]);
        change = fmax(change, fabs(scratch[at] - grid[at]));
      }
#pragma omp target teams distribute parallel for collapse(2)
    for (int i = 1; i < rows - 1; i++)
      for (int j = 1; j < cols - 1; j++)
        grid[(size_t)i * cols + j] = scratch[(size_t)i * cols + j];
    sweeps++;
    if (change <= tol)
      break;
  }
  return sweeps;
}
