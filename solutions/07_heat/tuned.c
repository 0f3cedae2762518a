// A thread takes a strip of one column: each value that it loads is the south of one point, the
// centre of the next and the north of a third.
#include "heat.h"

enum { THREADS = 256, STRIP = 8 };

static size_t points(const Plate *plate) {
  return (size_t)plate->rows * plate->cols;
}

#pragma omp declare target
// Updates LENGTH points, from `now` and `next` down.
static void update_strip(int length, size_t cols, float alpha, const float *now, float *next) {
  // All loads come before the first store, so that they travel together.
  float column[STRIP + 2], sides[STRIP];
  column[0] = *(now - cols);
  for (int k = 0; k < length; k++, now += cols) {
    column[k + 1] = now[0];
    sides[k] = now[-1] + now[1];
  }
  column[length + 1] = now[0];
  for (int k = 0; k < length; k++, next += cols)
    *next = column[k + 1] + alpha * (column[k] + column[k + 2] + sides[k] - 4 * column[k + 1]);
}
#pragma omp end declare target

static void step(int rows, int cols, float alpha, const float *now, float *next) {
  unsigned items = (unsigned)((rows - 2 + STRIP - 1) / STRIP) * cols;

#pragma omp target teams distribute parallel for num_teams(items / THREADS + 1) thread_limit(THREADS)
  for (unsigned item = 0; item < items; item++) {
    // The border columns keep their idle threads, so that a warp's loads start on a cache line.
    int top = 1 + (int)(item / cols) * STRIP, j = (int)(item % cols);
    size_t at = (size_t)top * cols + j;
    if (j == 0 || j == cols - 1)
      continue;
    if (top + STRIP < rows) {
      update_strip(STRIP, cols, alpha, now + at, next + at);
    } else {
#pragma nounroll
      for (; top < rows - 1; top++, at += cols)
        update_strip(1, cols, alpha, now + at, next + at);
    }
  }
}

void heat_open(Plate *plate) {
  float *now = plate->now, *next = plate->next;
#pragma omp target enter data map(to : now[0 : points(plate)], next[0 : points(plate)])
}

void heat_step(Plate *plate, int steps) {
  for (int s = 0; s < steps; s++) {
    float *newest = plate->next;
    step(plate->rows, plate->cols, plate->alpha, plate->now, newest);
    plate->next = plate->now;
    plate->now = newest;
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
