// Jacobi at the speed of memory. tuning.md shows what each idea gained.
#include "jacobi.h"

#include <math.h>
#include <stdbool.h>

enum { THREADS = 256, STRIP = 4 };

#pragma omp declare target
// Updates STRIP points of column j, from row `top` down, and says whether any moved by more than
// `tol`. Border points are copied, so `next` needs no preparation.
static bool relax_strip(int rows, int cols, const double *old, double *next, double tol, int top,
                        int j) {
  bool inner_column = j > 0 && j < cols - 1;
  int west = inner_column ? j - 1 : j, east = inner_column ? j + 1 : j;

  // All loads come before the first store, so that they travel together. Rows beyond the grid
  // are replaced by the nearest one, which is cheaper than a branch around each load.
  double column[STRIP + 2], sides[STRIP];
  column[0] = old[(size_t)(top > 0 ? top - 1 : 0) * cols + j];
  for (int k = 0; k <= STRIP; k++) {
    const double *row = old + (size_t)(top + k < rows ? top + k : rows - 1) * cols;
    column[k + 1] = row[j];
    if (k < STRIP)
      sides[k] = row[west] + row[east];
  }

  bool moved = false;
  for (int k = 0; k < STRIP; k++) {
    int i = top + k;
    double mean = 0.25 * (column[k] + column[k + 2] + sides[k]);
    double value = inner_column && i > 0 && i < rows - 1 ? mean : column[k + 1];
    moved |= fabs(value - column[k + 1]) > tol;
    if (i < rows)
      next[(size_t)i * cols + j] = value;
  }
  return moved;
}
#pragma omp end declare target

int jacobi(int rows, int cols, double *grid, double *scratch, double tol, int max_sweeps) {
  size_t n = (size_t)rows * cols;
  unsigned items = (unsigned)((rows + STRIP - 1) / STRIP) * cols;
  double *old = grid, *next = scratch;
  int sweeps = 0;

  // The loop never needs the largest change, only whether some change was above `tol`. So there
  // is no reduction: a thread that sees one notes the number of the sweep.
  int last_moved = 0;

#pragma omp target data map(tofrom : grid[0 : n]) map(alloc : scratch[0 : n]) map(to : last_moved)
  {
    while (sweeps < max_sweeps && last_moved == sweeps) {
      sweeps++;
#pragma omp target teams distribute parallel for num_teams(items / THREADS + 1)                    \
    thread_limit(THREADS) map(alloc : last_moved)
      for (unsigned item = 0; item < items; item++) {
        int seen;
#pragma omp atomic read
        seen = last_moved;
        bool moved =
            relax_strip(rows, cols, old, next, tol, (int)(item / cols) * STRIP, (int)(item % cols));
        if (moved && seen != sweeps) {
#pragma omp atomic write
          last_moved = sweeps;
        }
      }
#pragma omp target update from(last_moved)
      double *newest = next;
      next = old;
      old = newest;
    }

    if (old != grid) {
#pragma omp target teams distribute parallel for
      for (size_t i = 0; i < n; i++)
        grid[i] = scratch[i];
    }
  }
  return sweeps;
}
