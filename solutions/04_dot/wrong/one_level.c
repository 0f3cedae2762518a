// Only the array of pointers is mapped.
#include "dot.h"

double dot(size_t n, const double *x, const double *y) {
  const double *both[] = {x, y}, **rows = both;
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : rows[0 : 2])
  for (size_t i = 0; i < n; i++)
    sum += rows[0][i] * rows[1][i]; // expect: unmapped-access
  return sum;
}
