// A GPU has no long double.
#include "integrate.h"

double integrate(double lo, double hi, size_t n) {
  double step = (hi - lo) / (double)n, sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (size_t i = 0; i < n; i++) {
    long double t = lo + ((double)i + 0.5) * step;
    sum += 4 / (1 + t * t); // expect: build-error
  }
  return sum * step;
}
