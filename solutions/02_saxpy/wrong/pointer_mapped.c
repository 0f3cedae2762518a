// The pointers are mapped, and their data is not.
#include "saxpy.h"

void saxpy(size_t n, float a, const float *x, float *y) {
#pragma omp target teams distribute parallel for map(to : x) map(tofrom : y)
  for (size_t i = 0; i < n; i++)
    y[i] = a * x[i] + y[i]; // expect: unmapped-access
}
