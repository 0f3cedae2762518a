// A warp runs until its slowest pixel is done, so it gets a compact patch, whose pixels behave
// alike, and not a piece of a row. Many small teams let the GPU even out the rest.
#include "mandelbrot.h"

enum { THREADS = 128, PATCH_ROWS = 4, BURST = 16 };

#pragma omp declare target
typedef struct {
  double re, im;
} Complex;

static Complex advance(Complex z, Complex c) {
  return (Complex){z.re * z.re + (c.re - z.im * z.im), 2 * z.re * z.im + c.im};
}

static int bounded(Complex z) {
  return z.re * z.re + z.im * z.im <= 4; // false too once z has overflowed
}

static int escape_count(Complex c, int max_iter) {
  Complex z = {0, 0};
  int count = 0;
  // The test costs nearly as much as the step, and a point that has left never returns. So test
  // once after a burst of steps, and go through only the last burst one step at a time.
  for (; count <= max_iter - BURST; count += BURST) {
    Complex ahead = z;
    for (int k = 0; k < BURST; k++)
      ahead = advance(ahead, c);
    if (!bounded(ahead))
      break;
    z = ahead;
  }
  for (; count < max_iter && bounded(z); count++)
    z = advance(z, c);
  return count;
}
#pragma omp end declare target

void mandelbrot(int rows, int cols, double x0, double y0, double step, int max_iter, int *counts) {
  unsigned items = (unsigned)((rows + PATCH_ROWS - 1) / PATCH_ROWS) * PATCH_ROWS * cols;

#pragma omp target teams distribute parallel for num_teams(items / THREADS + 1)                    \
    thread_limit(THREADS) map(from : counts[0 : (size_t)rows * cols])
  for (unsigned item = 0; item < items; item++) {
    unsigned column = item / PATCH_ROWS;
    int i = (int)(column / cols * PATCH_ROWS + item % PATCH_ROWS), j = (int)(column % cols);
    if (i < rows)
      counts[(size_t)i * cols + j] =
          escape_count((Complex){x0 + j * step, y0 + i * step}, max_iter);
  }
}
