// Problems too small to pay for a launch stay on the host.
#include "saxpy.h"

void saxpy(size_t n, float a, const float *x, float *y) {
#pragma omp target teams distribute parallel for if (target : n > 50000) map(to : x[0 : n])        \
    map(tofrom : y[0 : n])
  for (size_t i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
}
