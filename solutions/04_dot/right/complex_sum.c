// A reduction of a type that is wider than a register.
#include "dot.h"
#include <complex.h>
double dot(size_t n, const double *x, const double *y) {
  double complex sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : x[0 : n], y[0 : n])
  for (size_t i = 0; i < n; i++)
    sum += x[i] * y[i];
  return creal(sum);
}
