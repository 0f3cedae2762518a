// x comes back needlessly, which this lab only warns of.
// expect-warning: excess-transfer
#include "saxpy.h"

void saxpy(size_t n, float a, const float *x, float *y) {
#pragma omp target teams distribute parallel for map(x[0 : n], y[0 : n])
  for (size_t i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
}
