// The temporary is declared outside the loop.
#include "integrate.h"

double integrate(double lo, double hi, size_t n) {
  double step = (hi - lo) / (double)n, sum = 0, t = 0;
#pragma omp target map(tofrom : sum)
#pragma omp teams distribute parallel for reduction(+ : sum)
  for (size_t i = 0; i < n; i++) {
    t = lo + ((double)i + 0.5) * step; // expect: race
    sum += 4 / (1 + t * t);
  }
  return sum * step;
}
