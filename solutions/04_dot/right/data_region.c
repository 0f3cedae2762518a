// The arrays are mapped by a region around the kernel.
#include "dot.h"

double dot(size_t n, const double *x, const double *y) {
  double sum = 0;
#pragma omp target data map(to : x[0 : n], y[0 : n])
  {
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (size_t i = 0; i < n; i++)
      sum += x[i] * y[i];
  }
  return sum;
}
