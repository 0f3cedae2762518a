// The last index stands where the count belongs.
#include "saxpy.h"

void saxpy(size_t n, float a, const float *x, float *y) {
  size_t last = n > 1 ? n - 1 : n;
#pragma omp target teams distribute parallel for map(to : x[0 : last]) map(tofrom : y[0 : n])
  for (size_t i = 0; i < n; i++)
    y[i] = a * x[i] + y[i]; // expect: out-of-section
}
