// A temporary from outside the loop, made private, and a device function.
#include "integrate.h"

#pragma omp declare target
static double height(double t) {
  return 4 / (1 + t * t);
}
#pragma omp end declare target

double integrate(double lo, double hi, size_t n) {
  double step = (hi - lo) / (double)n, sum = 0, t;
#pragma omp target teams distribute parallel for private(t) reduction(+ : sum)
  for (size_t i = 0; i < n; i++) {
    t = lo + ((double)i + 0.5) * step;
    sum += height(t) * step;
  }
  return sum;
}
