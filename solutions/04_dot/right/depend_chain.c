// The copies and the kernel are tasks, ordered by `depend`.
#include "dot.h"

double dot(size_t n, const double *x, const double *y) {
  double sum = 0;
#pragma omp target enter data map(to : x[0 : n], y[0 : n]) nowait depend(out : x)
#pragma omp target teams distribute parallel for reduction(+ : sum) nowait depend(inout : x)
  for (size_t i = 0; i < n; i++)
    sum += x[i] * y[i];
#pragma omp target exit data map(release : x[0 : n], y[0 : n]) nowait depend(in : x)
#pragma omp taskwait
  return sum;
}
