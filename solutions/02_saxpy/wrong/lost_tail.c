// Only whole groups of four are done.
// expect-anywhere: wrong-result
#include "saxpy.h"

void saxpy(size_t n, float a, const float *x, float *y) {
#pragma omp target teams distribute parallel for map(to : x[0 : n]) map(tofrom : y[0 : n])
  for (size_t i = 0; i < n / 4 * 4; i++)
    y[i] = a * x[i] + y[i];
}
