// The kernel reads y, which `from` never copies in.
#include "saxpy.h"

void saxpy(size_t n, float a, const float *x, float *y) {
#pragma omp target teams distribute parallel for map(to : x[0 : n]) map(from : y[0 : n])
  for (size_t i = 0; i < n; i++)
    y[i] = a * x[i] + y[i]; // expect: uninitialized-read
}
