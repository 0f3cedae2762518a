// The sum is mapped by the region, but `target` still makes it firstprivate.
#include "dot.h"

double dot(size_t n, const double *x, const double *y) {
  double sum = 0;
#pragma omp target data map(to : x[0 : n], y[0 : n]) map(tofrom : sum)
#pragma omp target
// expect-below: result-lost
#pragma omp teams distribute parallel for reduction(+ : sum)
  for (size_t i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}
