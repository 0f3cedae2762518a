// Everything from the misspelt word on is ignored.
#include "dot.h"

double dot(size_t n, const double *x, const double *y) {
  double sum = 0;
// expect-below: build-error
#pragma omp target teams distribute parallel for map(to : x[0 : n], y[0 : n]) reduce(+ : sum)
  for (size_t i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}
