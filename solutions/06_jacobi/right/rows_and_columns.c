// Teams take rows and threads take columns, in an unstructured region.
#include "jacobi.h"
#include <math.h>

int jacobi(int rows, int cols, double *grid, double *scratch, double tol, int max_sweeps) {
  int n = rows * cols, sweeps = 0;
  double change = INFINITY;
#pragma omp target enter data map(to : grid[0 : n]) map(alloc : scratch[0 : n])
  for (; change > tol && sweeps < max_sweeps; sweeps++) {
    change = 0;
#pragma omp target teams distribute reduction(max : change)
    for (int r = 1; r < rows - 1; r++) {
#pragma omp parallel for reduction(max : change)
      for (int i = r * cols + 1; i < r * cols + cols - 1; i++) {
        scratch[i] = 0.25 * (grid[i - cols] + grid[i + cols] + grid[i - 1] + grid[i + 1]);
        change = fmax(change, fabs(scratch[i] - grid[i]));
      }
    }
#pragma omp target teams distribute parallel for collapse(2)
    for (int r = 1; r < rows - 1; r++)
      for (int c = 1; c < cols - 1; c++)
        grid[r * cols + c] = scratch[r * cols + c];
  }
#pragma omp target update from(grid[0 : n])
#pragma omp target exit data map(delete : grid[0 : n], scratch[0 : n])
  return sweeps;
}
