// One flat loop over a function, with explicit schedules and `simd`.
#include "mandelbrot.h"

#pragma omp declare target
static int escape_count(double c_re, double c_im, int max_iter) {
  double re = 0, im = 0;
  for (int count = 0; count < max_iter; count++) {
    double re2 = re * re, im2 = im * im;
    if (re2 + im2 > 4)
      return count;
    im = (re + re) * im + c_im;
    re = re2 + (c_re - im2);
  }
  return max_iter;
}
#pragma omp end declare target

void mandelbrot(int rows, int cols, double x0, double y0, double step, int max_iter, int *counts) {
  int pixels = rows * cols;
#pragma omp target teams distribute parallel for simd dist_schedule(static, 256)                   \
    schedule(static, 1) map(from : counts[0 : pixels])
  for (int p = 0; p < pixels; p++) {
    int i = p / cols, j = p % cols;
    counts[p] = escape_count(x0 + j * step, y0 + i * step, max_iter);
  }
}
