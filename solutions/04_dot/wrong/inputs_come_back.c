// With no direction, both inputs are copied back.
#include "dot.h"

double dot(size_t n, const double *x, const double *y) {
  double sum = 0;
// expect-below: excess-transfer
#pragma omp target teams distribute parallel for reduction(+ : sum) map(x[0 : n], y[0 : n])
  for (size_t i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}
