// Step 3: a thread takes a strip of one column, and asks for all of it before the first store.
#include "jacobi.h"

#include <math.h>

enum { STRIP = 8 };

static double sweep(int rows, int cols, const double *from, double *to) {
  unsigned items = (unsigned)((rows + STRIP - 1) / STRIP) * cols;
  double change = 0;
#pragma omp target teams distribute parallel for reduction(max : change)
  for (unsigned item = 0; item < items; item++) {
    int top = (int)(item / cols) * STRIP, j = (int)(item % cols);
    int side = j > 0 && j < cols - 1; // 0 in a border column, which is only copied
    double centre[STRIP], value[STRIP];
    for (int k = 0; k < STRIP; k++) {
      int i = top + k < rows ? top + k : rows - 1, up = i > 0 && i < rows - 1 ? cols : 0;
      const double *point = from + (size_t)i * cols + j;
      double mean = 0.25 * (point[-up] + point[up] + point[-side] + point[side]);
      centre[k] = *point;
      value[k] = side && up ? mean : *point;
    }
    for (int k = 0; k < STRIP; k++) {
      change = fmax(change, fabs(value[k] - centre[k]));
      if (top + k < rows)
        to[(size_t)(top + k) * cols + j] = value[k];
    }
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
