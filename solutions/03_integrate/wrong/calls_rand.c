// A GPU has no C library to take rand from.
#include "integrate.h"
#include <stdlib.h>

double integrate(double lo, double hi, size_t n) {
  double step = (hi - lo) / (double)n, sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (size_t i = 0; i < n; i++) {
    double t = lo + ((double)i + 0.5 + 1e-30 * rand()) * step; // expect: build-error
    sum += 4 / (1 + t * t);
  }
  return sum * step;
}
