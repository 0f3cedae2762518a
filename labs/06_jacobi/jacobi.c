#include "jacobi.h"
#include <math.h>

int jacobi(int rows, int cols, double *grid, double *scratch, double tol, int max_sweeps) {
  int sweeps = 0;
  double change = INFINITY;

  // TODO (second): keep both arrays on the device for the whole of this loop.
  while (change > tol && sweeps < max_sweeps) {
    change = 0;
    // TODO (first): run this sweep on the device. `change` is the largest over all points.
    for (int r = 1; r < rows - 1; r++)
      for (int c = 1; c < cols - 1; c++) {
        int i = r * cols + c;
        scratch[i] = 0.25 * (grid[i - cols] + grid[i + cols] + grid[i - 1] + grid[i + 1]);
        change = fmax(change, fabs(scratch[i] - grid[i]));
      }

    // TODO (first): run this copy on the device too.
    for (int r = 1; r < rows - 1; r++)
      for (int c = 1; c < cols - 1; c++)
        grid[r * cols + c] = scratch[r * cols + c];
    sweeps++;
  }
  return sweeps;
}
