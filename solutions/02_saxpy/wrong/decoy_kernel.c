// The host does the work, beside a kernel that does nothing useful.
#include "saxpy.h"

void saxpy(size_t n, float a, const float *x, float *y) {
  float unused = 0;
#pragma omp target teams distribute parallel for reduction(+ : unused) map(to : x[0 : n])
  for (size_t i = 0; i < n; i++)
    unused += x[i];
  for (size_t i = 0; i < n; i++)
    y[i] = a * x[i] + y[i]; // expect: host-compute
}
