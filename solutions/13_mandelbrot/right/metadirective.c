// Rows are dealt to the teams in turn. How a row is shared depends on where the code runs.
#include "mandelbrot.h"

void mandelbrot(int rows, int cols, double x0, double y0, double step, int max_iter, int *counts) {
#pragma omp target teams distribute dist_schedule(static, 1)                                       \
    map(from : counts[0 : (size_t)rows * cols])
  for (int i = 0; i < rows; i++) {
#pragma omp metadirective when(device = {kind(nohost)} : parallel for schedule(                    \
                                       static, 1)) default(parallel for schedule(dynamic, 16))
    for (int j = 0; j < cols; j++) {
      double c_re = x0 + j * step, c_im = y0 + i * step, re = 0, im = 0;
      int count = 0;
      for (; count < max_iter && re * re + im * im <= 4; count++) {
        double next = re * re - im * im + c_re;
        im = 2 * re * im + c_im;
        re = next;
      }
      counts[(size_t)i * cols + j] = count;
    }
  }
}
