// The sum is read before the wait.
#include "dot.h"

double dot(size_t n, const double *x, const double *y) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : x[0 : n], y[0 : n])   \
    nowait
  for (size_t i = 0; i < n; i++)
    sum += x[i] * y[i];
  double result = sum; // expect: missing-wait
#pragma omp taskwait
  return result;
}
