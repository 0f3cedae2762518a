// The loop runs one iteration too far.
#include "saxpy.h"

void saxpy(size_t n, float a, const float *x, float *y) {
  if (n == 0)
    return;
#pragma omp target teams distribute parallel for map(to : x[0 : n]) map(tofrom : y[0 : n])
  for (size_t i = 0; i <= n; i++)
    y[i] = a * x[i] + y[i]; // expect: out-of-section
}
