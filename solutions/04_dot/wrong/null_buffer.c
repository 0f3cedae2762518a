// A buffer that was never allocated is written on the host.
#include "dot.h"

double dot(size_t n, const double *x, const double *y) {
  double *volatile total = NULL, sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : x[0 : n], y[0 : n])
  for (size_t i = 0; i < n; i++)
    sum += x[i] * y[i];
  *total = sum; // expect: crash
  return *total;
}
