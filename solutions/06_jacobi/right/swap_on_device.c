// The pointers swap, and a last kernel moves an odd sweep's result into place.
#include "jacobi.h"
#include <math.h>

int jacobi(int rows, int cols, double *grid, double *scratch, double tol, int max_sweeps) {
  int n = rows * cols, sweeps = 0;
  double change = INFINITY;
  double *old = grid, *new = scratch;
#pragma omp target data map(tofrom : grid[0 : n]) map(alloc : scratch[0 : n])
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      scratch[i] = grid[i];
    for (; change > tol && sweeps < max_sweeps; sweeps++) {
      change = 0;
#pragma omp target teams distribute parallel for collapse(2) reduction(max : change)
      for (int r = 1; r < rows - 1; r++)
        for (int c = 1; c < cols - 1; c++) {
          int i = r * cols + c;
          new[i] = (old[i - 1] + old[i + 1] + old[i - cols] + old[i + cols]) / 4;
          change = fmax(change, fabs(new[i] - old[i]));
        }
      double *swap = old;
      old = new;
      new = swap;
    }
    if (old != grid) {
#pragma omp target teams distribute parallel for
      for (int i = 0; i < n; i++)
        grid[i] = scratch[i];
    }
  }
  return sweeps;
}
