// `y[0]` names one element, not the array.
#include "dot.h"

double dot(size_t n, const double *x, const double *y) {
  double sum = 0;
  if (n == 0)
    return 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : x[0 : n], y[0])
  for (size_t i = 0; i < n; i++)
    sum += x[i] * y[i]; // expect: out-of-section
  return sum;
}
