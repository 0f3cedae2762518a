// Every team runs the whole loop.
#include "saxpy.h"

void saxpy(size_t n, float a, const float *x, float *y) {
// expect-below: not-parallel
#pragma omp target teams map(to : x[0 : n]) map(tofrom : y[0 : n])
#pragma omp parallel for
  for (size_t i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
}
