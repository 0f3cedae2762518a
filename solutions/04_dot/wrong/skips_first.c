// The loop starts at 1.
// expect-anywhere: wrong-result
#include "dot.h"

double dot(size_t n, const double *x, const double *y) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : x[0 : n], y[0 : n])
  for (size_t i = 1; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}
