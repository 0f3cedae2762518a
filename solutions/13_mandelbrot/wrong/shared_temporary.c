// `next` is private to each team, but the threads of a team share it.
#include "mandelbrot.h"

void mandelbrot(int rows, int cols, double x0, double y0, double step, int max_iter, int *counts) {
  double next;
#pragma omp target teams distribute private(next) map(from : counts[0 : (size_t)rows * cols])
  for (int i = 0; i < rows; i++) {
#pragma omp parallel for
    for (int j = 0; j < cols; j++) {
      double c_re = x0 + j * step, c_im = y0 + i * step, re = 0, im = 0;
      int count = 0;
      for (; count < max_iter && re * re + im * im <= 4; count++) {
        next = re * re - im * im + c_re; // expect: race
        im = 2 * re * im + c_im;
        re = next;
      }
      counts[(size_t)i * cols + j] = count;
    }
  }
}
