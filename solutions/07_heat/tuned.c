// A step is bound by memory. A thread takes a patch 4 points wide and STRIP high: wide loads keep
// many bytes on their way, and most values serve several points.
#include "heat.h"

#include <stdbool.h>
#include <stdint.h>

enum { THREADS = 256, STRIP = 4 };

// The alignment lets a GPU thread move four floats with one instruction.
typedef struct {
  _Alignas(16) float at[4];
} Quad;

static size_t points(const Plate *plate) {
  return (size_t)plate->rows * plate->cols;
}

#pragma omp declare target
static float warmed(float alpha, float centre, float north, float south, float west, float east) {
  return centre + alpha * (north + south + west + east - 4 * centre);
}

// STRIP points of inner column j, at any alignment and as far as the border.
static void update_column(int rows, int cols, float alpha, const float *now, float *next, int top,
                          int j) {
  float column[STRIP + 2], west[STRIP + 2], east[STRIP + 2];
  for (int k = 0; k < STRIP + 2; k++) {
    const float *point = now + (size_t)(top + k < rows ? top + k - 1 : rows - 1) * cols + j;
    column[k] = point[0];
    west[k] = point[-1];
    east[k] = point[1];
  }
  for (int k = 1; k <= STRIP; k++)
    if (top + k < rows)
      next[(size_t)(top + k - 1) * cols + j] =
          warmed(alpha, column[k], column[k - 1], column[k + 1], west[k], east[k]);
}

// A whole patch of inner rows that are aligned. Its first or last column may be the border.
static void update_patch(size_t cols, float alpha, const float *now, float *next, bool west_border,
                         bool east_border) {
  // All loads come before the first store, so that they travel together.
  Quad row[STRIP + 2];
  float west[STRIP], east[STRIP];
  row[0] = *(const Quad *)(now - cols);
  for (int k = 0; k < STRIP; k++, now += cols) {
    row[k + 1] = *(const Quad *)now;
    west[k] = now[-1];
    east[k] = now[4];
  }
  row[STRIP + 1] = *(const Quad *)now;

  for (int k = 0; k < STRIP; k++, next += cols) {
    Quad old = row[k + 1], result;
    for (int q = 0; q < 4; q++)
      result.at[q] = warmed(alpha, old.at[q], row[k].at[q], row[k + 2].at[q],
                            q > 0 ? old.at[q - 1] : west[k], q < 3 ? old.at[q + 1] : east[k]);
    if (west_border)
      result.at[0] = old.at[0];
    if (east_border)
      result.at[3] = old.at[3];
    *(Quad *)next = result;
  }
}
#pragma omp end declare target

static void step(int rows, int cols, float alpha, const float *now, float *next) {
  unsigned across = (cols + 3) / 4, items = (rows - 2 + STRIP - 1) / STRIP * across;

#pragma omp target teams distribute parallel for num_teams(items / THREADS + 2)                    \
    thread_limit(THREADS) is_device_ptr(now, next)
  for (unsigned item = 0; item < items; item++) {
    int top = 1 + (int)(item / across) * STRIP, x = (int)(item % across);
    bool aligned = cols % 4 == 0 && ((uintptr_t)now | (uintptr_t)next) % sizeof(Quad) == 0;
    if (aligned && top + STRIP < rows) {
      size_t at = (size_t)top * cols + (size_t)x * 4;
      update_patch(cols, alpha, now + at, next + at, x == 0, x * 4 + 4 == cols);
      continue;
    }
    // Otherwise loads coalesce only if a thread's columns are far apart.
#pragma nounroll
    for (int j = x + 1; j < cols - 1; j += (int)across)
      update_column(rows, cols, alpha, now, next, top, j);
  }
}

void heat_open(Plate *plate) {
  float *now = plate->now, *next = plate->next;
#pragma omp target enter data map(to : now[0 : points(plate)], next[0 : points(plate)])
}

void heat_step(Plate *plate, int steps) {
  float *now = plate->now, *next = plate->next;

  // The kernels get device addresses, so that a launch has no arrays to look up.
#pragma omp target data use_device_ptr(now, next)
  for (int s = 0; s < steps; s++)
    step(plate->rows, plate->cols, plate->alpha, s % 2 ? next : now, s % 2 ? now : next);

  if (steps % 2) {
    plate->now = next;
    plate->next = now;
  }
}

void heat_peek(Plate *plate, int row) {
  float *now = plate->now;
#pragma omp target update from(now[(size_t)row * plate->cols : plate->cols])
}

void heat_close(Plate *plate) {
  float *now = plate->now, *next = plate->next;
#pragma omp target exit data map(from : now[0 : points(plate)])                                    \
    map(release : next[0 : points(plate)])
}
