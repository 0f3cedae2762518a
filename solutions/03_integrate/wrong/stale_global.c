// The host changes a device global, and never updates the device's copy.
#include "integrate.h"

#pragma omp declare target
double step = 1;
#pragma omp end declare target

double integrate(double lo, double hi, size_t n) {
  double sum = 0;
  step = (hi - lo) / (double)n;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (size_t i = 0; i < n; i++) {
    double t = lo + ((double)i + 0.5) * step; // expect: stale-read
    sum += 4 / (1 + t * t);
  }
  return sum * step;
}
