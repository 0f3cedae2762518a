// Step 2: the two grids swap roles, so a sweep is one pass over memory and not two.
#include "jacobi.h"

#include <math.h>

static double sweep(int rows, int cols, const double *from, double *to) {
  double change = 0;
#pragma omp target teams distribute parallel for collapse(2) reduction(max : change)
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++) {
      const double *point = from + (size_t)i * cols + j;
      double value = *point;
      if (i > 0 && i < rows - 1 && j > 0 && j < cols - 1)
        value = 0.25 * (point[-cols] + point[cols] + point[-1] + point[1]);
      change = fmax(change, fabs(value - *point));
      to[(size_t)i * cols + j] = value;
    }
  return change;
}

int jacobi(int rows, int cols, double *grid, double *scratch, double tol, int max_sweeps) {
  size_t n = (size_t)rows * cols;
  double *grids[2] = {grid, scratch}, change = INFINITY;
  int sweeps = 0;

#pragma omp target data map(tofrom : grid[0 : n]) map(alloc : scratch[0 : n])
  {
    for (; sweeps < max_sweeps && change > tol; sweeps++)
      change = sweep(rows, cols, grids[sweeps % 2], grids[1 - sweeps % 2]);
    if (sweeps % 2 == 1) {
#pragma omp target teams distribute parallel for
      for (size_t i = 0; i < n; i++)
        grid[i] = scratch[i];
    }
  }
  return sweeps;
}
