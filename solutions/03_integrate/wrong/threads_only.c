// The reduction covers threads, and the teams race.
#include "integrate.h"

double integrate(double lo, double hi, size_t n) {
  double step = (hi - lo) / (double)n, sum = 0;
#pragma omp target teams map(tofrom : sum)
// expect-below: race
#pragma omp distribute parallel for reduction(+ : sum)
  for (size_t i = 0; i < n; i++) {
    double t = lo + ((double)i + 0.5) * step;
    sum += 4 / (1 + t * t);
  }
  return sum * step;
}
