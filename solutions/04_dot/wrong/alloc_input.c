// `alloc` makes room for y, and copies nothing into it.
#include "dot.h"

double dot(size_t n, const double *x, const double *y) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : x[0 : n])             \
    map(alloc : y[0 : n])
  for (size_t i = 0; i < n; i++)
    sum += x[i] * y[i]; // expect: uninitialized-read
  return sum;
}
