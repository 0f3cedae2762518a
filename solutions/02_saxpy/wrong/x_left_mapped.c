// x is never released.
#include "saxpy.h"

void saxpy(size_t n, float a, const float *x, float *y) {
// expect-below: leaked-mapping
#pragma omp target enter data map(to : x[0 : n], y[0 : n])
#pragma omp target teams distribute parallel for
  for (size_t i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
#pragma omp target exit data map(from : y[0 : n])
}
