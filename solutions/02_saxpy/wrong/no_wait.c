// The function returns while its kernel may still be running.
#include "saxpy.h"

void saxpy(size_t n, float a, const float *x, float *y) {
// expect-below: missing-wait
#pragma omp target teams distribute parallel for nowait map(to : x[0 : n]) map(tofrom : y[0 : n])
  for (size_t i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
}
