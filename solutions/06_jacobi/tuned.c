// Jacobi at the speed of memory. tuning.md shows what each idea gained.
#include "jacobi.h"

#include <math.h>
#include <stdbool.h>

enum { THREADS = 256, STRIP = 8 };

#pragma omp declare target
// Updates `length` inner points, from `old` and `next` down. Says whether any moved beyond `tol`.
static bool relax(int length, size_t cols, const double *old, double *next, double tol) {
  // All loads come before the first store, so that they travel together.
  double column[STRIP + 2], sides[STRIP];
  column[0] = *(old - cols);
  for (int k = 0; k < length; k++, old += cols) {
    column[k + 1] = old[0];
    sides[k] = old[-1] + old[1];
  }
  column[length + 1] = old[0];

  bool moved = false;
  for (int k = 0; k < length; k++, next += cols) {
    double mean = 0.25 * (column[k] + column[k + 2] + sides[k]);
    moved |= fabs(mean - column[k + 1]) > tol;
    *next = mean;
  }
  return moved;
}

// Column j, from row `top` down. Border points are copied, so `next` needs no preparation.
static bool relax_strip(int rows, int cols, const double *old, double *next, double tol, int top,
                        int j) {
  size_t at = (size_t)top * cols + j;
  bool inner_column = j > 0 && j < cols - 1, moved = false;
  if (inner_column && top > 0 && top + STRIP < rows)
    return relax(STRIP, cols, old + at, next + at, tol);

#pragma nounroll
  for (int i = top; i < top + STRIP && i < rows; i++, at += cols) {
    if (inner_column && i > 0 && i < rows - 1)
      moved |= relax(1, cols, old + at, next + at, tol);
    else
      next[at] = old[at];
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
      // `always` brings the note back although it stays mapped, in the same wait as the kernel.
#pragma omp target teams distribute num_teams(items / THREADS + 1) thread_limit(THREADS)           \
    map(always, from : last_moved)
      for (unsigned first = 0; first < items; first += THREADS) {
        int moved = 0;
#pragma omp parallel for
        for (unsigned lane = 0; lane < THREADS; lane++) {
          // Neighbouring threads take neighbouring columns, so their loads coalesce.
          unsigned item = first + lane;
          if (item < items && relax_strip(rows, cols, old, next, tol, (int)(item / cols) * STRIP,
                                          (int)(item % cols))) {
#pragma omp atomic write
            moved = 1;
          }
        }
        // Writes to one address of device memory queue up, so a team makes only one.
        if (moved) {
#pragma omp atomic write
          last_moved = sweeps;
        }
      }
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
