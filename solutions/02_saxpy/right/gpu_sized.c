// Far more teams than the CPU device has, and a GPU's schedule.
#include "saxpy.h"

void saxpy(size_t n, float a, const float *x, float *y) {
#pragma omp target teams distribute parallel for num_teams(4096) thread_limit(128)                 \
    schedule(static, 1) map(to : x[0 : n]) map(tofrom : y[0 : n])
  for (size_t i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
}
