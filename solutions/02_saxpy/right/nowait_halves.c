// Two halves in flight at once, and a wait for both.
#include "saxpy.h"

void saxpy(size_t n, float a, const float *x, float *y) {
  size_t half = n / 2;
  // An empty section at the other half's address would race with it inside libomptarget.
  if (half > 0) {
#pragma omp target teams distribute parallel for nowait map(to : x[0 : half])                      \
    map(tofrom : y[0 : half])
    for (size_t i = 0; i < half; i++)
      y[i] = a * x[i] + y[i];
  }
#pragma omp target teams distribute parallel for nowait map(to : x[half : n - half])               \
    map(tofrom : y[half : n - half])
  for (size_t i = half; i < n; i++)
    y[i] = a * x[i] + y[i];
#pragma omp taskwait
}
