// The helper repeats the maps, which copy nothing inside the region.
#include "jacobi.h"
#include <math.h>

static double sweep(int rows, int cols, double *grid, double *scratch) {
  double change = 0;
#pragma omp target teams distribute parallel for collapse(2) reduction(max : change)               \
    map(to : grid[0 : rows * cols]) map(from : scratch[0 : rows * cols])
  for (int r = 1; r < rows - 1; r++)
    for (int c = 1; c < cols - 1; c++) {
      int i = r * cols + c;
      scratch[i] = 0.25 * (grid[i - cols] + grid[i + cols] + grid[i - 1] + grid[i + 1]);
      change = fmax(change, fabs(scratch[i] - grid[i]));
    }
#pragma omp target teams distribute parallel for collapse(2) map(tofrom : grid[0 : rows * cols])   \
    map(to : scratch[0 : rows * cols])
  for (int r = 1; r < rows - 1; r++)
    for (int c = 1; c < cols - 1; c++)
      grid[r * cols + c] = scratch[r * cols + c];
  return change;
}

int jacobi(int rows, int cols, double *grid, double *scratch, double tol, int max_sweeps) {
  int n = rows * cols, sweeps = 1;
#pragma omp target data map(tofrom : grid[0 : n]) map(alloc : scratch[0 : n])
  while (sweep(rows, cols, grid, scratch) > tol && sweeps < max_sweeps)
    sweeps++;
  return sweeps;
}
