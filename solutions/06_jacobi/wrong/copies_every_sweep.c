// The numbers are right, and the grid crosses the link on every sweep.
#include "jacobi.h"
#include <math.h>

int jacobi(int rows, int cols, double *grid, double *scratch, double tol, int max_sweeps) {
  int n = rows * cols, sweeps = 0;
  double change = INFINITY;
  while (change > tol && sweeps < max_sweeps) {
// expect-below: excess-transfer
#pragma omp target data map(tofrom : grid[0 : n]) map(alloc : scratch[0 : n])
    {
      change = 0;
#pragma omp target teams distribute parallel for collapse(2) reduction(max : change)
      for (int r = 1; r < rows - 1; r++)
        for (int c = 1; c < cols - 1; c++) {
          int i = r * cols + c;
          scratch[i] = 0.25 * (grid[i - cols] + grid[i + cols] + grid[i - 1] + grid[i + 1]);
          change = fmax(change, fabs(scratch[i] - grid[i]));
        }
#pragma omp target teams distribute parallel for collapse(2)
      for (int r = 1; r < rows - 1; r++)
        for (int c = 1; c < cols - 1; c++)
          grid[r * cols + c] = scratch[r * cols + c];
    }
    sweeps++;
  }
  return sweeps;
}
