// A section of a pointer needs a count.
#include "saxpy.h"

void saxpy(size_t n, float a, const float *x, float *y) {
// expect-below: build-error
#pragma omp target teams distribute parallel for map(to : x[ : ]) map(tofrom : y[0 : n])
  for (size_t i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
}
