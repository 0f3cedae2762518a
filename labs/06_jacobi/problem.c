#include "jacobi.h"
#include "offlab/lab.h"
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TOL, MAX_SWEEPS, GRID, SCRATCH, SWEEPS };

// What ends the sweeps. Under a cold or a hot border, the largest change has one known sign.
enum { BY_COUNT, BY_TOL, COLD_BORDER, HOT_BORDER, SETTLED };

static void describe(OfflabCase *c) {
  size_t cols = c->size.m, count = c->size.n * cols;
  c->arrays[TOL] = (OfflabArray){"tol", OFFLAB_F64, OFFLAB_ARGUMENT, 1};
  c->arrays[MAX_SWEEPS] = (OfflabArray){"max_sweeps", OFFLAB_I32, OFFLAB_ARGUMENT, 1};
  c->arrays[GRID] = (OfflabArray){"grid", OFFLAB_F64, OFFLAB_INOUT, count, cols};
  c->arrays[SCRATCH] = (OfflabArray){"scratch", OFFLAB_F64, OFFLAB_SCRATCH, count, cols};
  c->arrays[SWEEPS] = (OfflabArray){"the number of sweeps", OFFLAB_I32, OFFLAB_RETURNED, 1};
}

static double sweep(size_t rows, size_t cols, const double *old, double *new) {
  // Doubles of one sign are ordered as their bits are, and a maximum of integers vectorises.
  typedef union {
    double value;
    int64_t bits;
  } Change;
  int64_t change = 0;
#pragma omp parallel for reduction(max : change) firstprivate(cols, old, new)
  for (size_t r = 1; r < rows - 1; r++) {
    new[r * cols] = old[r * cols];
    new[r * cols + cols - 1] = old[r * cols + cols - 1];
#pragma omp simd reduction(max : change)
    for (size_t i = r * cols + 1; i < r * cols + cols - 1; i++) {
      new[i] = 0.25 * (old[i - cols] + old[i + cols] + old[i - 1] + old[i + 1]);
      int64_t moved = (Change){fabs(new[i] - old[i])}.bits;
      change = moved > change ? moved : change;
    }
  }
  memcpy(new, old, cols * sizeof *new);
  memcpy(new + (rows - 1) * cols, old + (rows - 1) * cols, cols * sizeof *new);
  return (Change){.bits = change}.value;
}

// Halfway between the changes of sweeps k-1 and k, so that rounding cannot move the last sweep.
static double tol_for(const OfflabCase *c) {
  size_t count = c->arrays[GRID].count;
  double *both = malloc(2 * count * sizeof *both), before = 0, change = 100;
  if (!both)
    abort();
  memcpy(both, c->arrays[GRID].data, count * sizeof *both);
  for (size_t s = 0; s < c->size.k; s++) {
    before = change;
    change = sweep(c->size.n, c->size.m, both + s % 2 * count, both + (s + 1) % 2 * count);
  }
  free(both);
  return (before + change) / 2;
}

static void generate(OfflabCase *c) {
  size_t cols = c->size.m, count = c->size.n * cols;
  int variant = c->size.variant;
  offlab_fill(c, GRID, variant == SETTLED ? 1 : 0, 1);
  double *grid = c->arrays[GRID].data;
  for (size_t i = 0; (variant == COLD_BORDER || variant == HOT_BORDER) && i < count; i++)
    if (i < cols || i + cols >= count || i % cols == 0 || (i + 1) % cols == 0)
      grid[i] += variant == HOT_BORDER ? 8 : -8;
  *(double *)c->arrays[TOL].data = variant == BY_COUNT || variant == SETTLED ? 0 : tol_for(c);
  *(int *)c->arrays[MAX_SWEEPS].data = (int)c->size.k + (variant == BY_COUNT ? 0 : 5);
}

static void reference(OfflabCase *c) {
  double *buffers[] = {c->arrays[GRID].data, c->arrays[SCRATCH].data}, change;
  int done = 0;
  do {
    change = sweep(c->size.n, c->size.m, buffers[done % 2], buffers[(done + 1) % 2]);
    done++;
  } while (change > *(double *)c->arrays[TOL].data && done < *(int *)c->arrays[MAX_SWEEPS].data);
  if (done % 2)
    memcpy(buffers[0], buffers[1], c->arrays[GRID].count * sizeof(double));
  *(int *)c->arrays[SWEEPS].data = done;
}

static void expect(OfflabCase *c) {
  size_t grid = c->arrays[GRID].count * sizeof(double);
  double sweeps = *(int *)c->arrays[SWEEPS].data;
  double updates = sweeps * (double)((c->size.n - 2) * (c->size.m - 2));
  // A sweep rounds values below 9 four times, and averaging never enlarges an earlier error.
  c->arrays[GRID].absolute = sweeps * 4 * 9 * DBL_EPSILON;
  // Copies that do not grow with the sweeps earn a warning at most.
  c->budget = (OfflabBudget){.to_device = grid, .from_device = grid, .spare = 4 * grid};
  c->bytes = updates * 2 * sizeof(double);
  c->flops = updates * 6;
}

void offlab_call(OfflabCase *c) {
  *(int *)c->arrays[SWEEPS].data =
      jacobi((int)c->size.n, (int)c->size.m, c->arrays[GRID].data, c->arrays[SCRATCH].data,
             *(double *)c->arrays[TOL].data, *(int *)c->arrays[MAX_SWEEPS].data);
}

const OfflabLab offlab_lab = {
    .size_names = {"rows", "cols", "sweeps"},
    .dimensions = 2,
    .sizes = {{OFFLAB_SMALL, 3, 3, 1, BY_COUNT},
              {OFFLAB_SMALL, 4, 4, 1, SETTLED},
              {OFFLAB_SMALL, 3, 7, 2, BY_COUNT},
              {OFFLAB_SMALL, 7, 5, 3, COLD_BORDER},
              {OFFLAB_SMALL, 11, 13, 4, HOT_BORDER},
              {OFFLAB_SMALL, 37, 19, 5, BY_TOL},
              {OFFLAB_SPREAD, 67, 131, 6, BY_TOL},
              {OFFLAB_LARGE, 257, 383, 21, BY_COUNT},
              {OFFLAB_GPU, 4096, 4096, 40, BY_COUNT},
              {OFFLAB_BENCH, 8192, 8192, 10, BY_COUNT}},
    .describe = describe,
    .generate = generate,
    .reference = reference,
    .expect = expect,
};
