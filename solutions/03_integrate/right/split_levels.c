// Split directives, with a reduction at each level.
#include "integrate.h"

double integrate(double lo, double hi, size_t n) {
  double step = (hi - lo) / (double)n, sum = 0;
#pragma omp target map(tofrom : sum)
#pragma omp teams reduction(+ : sum)
#pragma omp distribute parallel for reduction(+ : sum)
  for (size_t i = 0; i < n; i++) {
    double t = lo + ((double)i + 0.5) * step;
    sum += 4 / (1 + t * t);
  }
  return sum * step;
}
