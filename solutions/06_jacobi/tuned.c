// Jacobi at the speed of memory. tuning.md shows what each idea gained.
#include "jacobi.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

// A thread takes a patch that is 2 points wide and STRIP high.
enum { THREADS = 128, STRIP = 8 };

// The alignment lets a GPU thread move two doubles with one instruction.
typedef struct {
  _Alignas(16) double west;
  double east;
} Pair;

#pragma omp declare target
static double mean(double north, double south, double west, double east) {
  return 0.25 * (north + south + (west + east));
}

// Updates a whole, aligned patch, and says whether any point moved beyond `tol`. Border points take
// the same path and keep their values, so no warp waits for a thread that goes another way.
static bool relax_patch(int rows, int cols, const double *old, double *next, double tol, int top,
                        int left) {
  bool high = top == 0, low = top + STRIP == rows, first = left == 0, last = left + 2 == cols;
  old += (size_t)top * cols + left;
  next += (size_t)top * cols + left;

  // All loads come before the first store, so that they travel together.
  Pair row[STRIP + 2];
  double west[STRIP], east[STRIP];
  row[0] = *(const Pair *)(high ? old : old - cols);
  for (int k = 0; k < STRIP; k++, old += cols) {
    row[k + 1] = *(const Pair *)old;
    west[k] = first ? 0 : old[-1];
    east[k] = last ? 0 : old[2];
  }
  row[STRIP + 1] = *(const Pair *)(low ? old - cols : old);

  int moved = 0;
  for (int k = 0; k < STRIP; k++, next += cols) {
    bool border = (k == 0 && high) || (k == STRIP - 1 && low);
    Pair was = row[k + 1], now;
    now.west = border || first ? was.west : mean(row[k].west, row[k + 2].west, west[k], was.east);
    now.east = border || last ? was.east : mean(row[k].east, row[k + 2].east, was.west, east[k]);
    moved += fabs(now.west - was.west) > tol;
    moved += fabs(now.east - was.east) > tol;
    *(Pair *)next = now;
  }
  return moved > 0;
}

// The same for any patch, a point at a time.
static bool relax_points(int rows, int cols, const double *old, double *next, double tol, int top,
                         int left) {
  bool moved = false;
#pragma nounroll
  for (int e = 0; e < 2 * STRIP; e++) {
    int i = top + e / 2, j = left + e % 2;
    if (i < rows && j < cols) {
      size_t at = (size_t)i * cols + j;
      bool inner = i > 0 && i < rows - 1 && j > 0 && j < cols - 1;
      double now = inner ? mean(old[at - cols], old[at + cols], old[at - 1], old[at + 1]) : old[at];
      moved |= fabs(now - old[at]) > tol;
      next[at] = now;
    }
  }
  return moved;
}

// Writes to one place in device memory queue up, and reads far less so.
static void note(int *last_moved, int sweep) {
  int noted;
#pragma omp atomic read
  noted = *last_moved;
  if (noted != sweep) {
#pragma omp atomic write
    *last_moved = sweep;
  }
}
#pragma omp end declare target

int jacobi(int rows, int cols, double *grid, double *scratch, double tol, int max_sweeps) {
  size_t n = (size_t)rows * cols;
  unsigned across = (cols + 1) / 2, items = (unsigned)((rows + STRIP - 1) / STRIP) * across;
  int sweeps = 0;

  // The loop never needs the largest change, only whether some change was above `tol`. So there
  // is no reduction: a thread that sees one notes the number of the sweep.
  int last_moved = 0;

  // The kernels get device addresses, so that a launch has no arrays to look up.
#pragma omp target data map(tofrom : grid[0 : n]) map(alloc : scratch[0 : n]) map(to : last_moved) \
    use_device_ptr(grid, scratch)
  {
    double *old = grid, *next = scratch; // border points are copied, so `next` needs no preparation
    while (sweeps < max_sweeps && last_moved == sweeps) {
      sweeps++;
      // `always` brings the note back although it stays mapped, in the same wait as the kernel.
#pragma omp target teams distribute parallel for num_teams(items / THREADS + 1)                    \
    thread_limit(THREADS) is_device_ptr(old, next) map(always, from : last_moved)
      for (unsigned item = 0; item < items; item++) {
        // Neighbouring threads take neighbouring patches, so their loads coalesce.
        int top = (int)(item / across) * STRIP, left = (int)(item % across) * 2;
        bool aligned = cols % 2 == 0 && ((uintptr_t)old | (uintptr_t)next) % sizeof(Pair) == 0;
        if (aligned && top + STRIP <= rows ? relax_patch(rows, cols, old, next, tol, top, left)
                                           : relax_points(rows, cols, old, next, tol, top, left))
          note(&last_moved, sweeps);
      }
      double *newest = next;
      next = old;
      old = newest;
    }

    if (old != grid) {
#pragma omp target teams distribute parallel for is_device_ptr(grid, scratch)
      for (size_t i = 0; i < n; i++)
        grid[i] = scratch[i];
    }
  }
  return sweeps;
}
