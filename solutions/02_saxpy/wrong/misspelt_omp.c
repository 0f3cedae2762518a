// The compiler ignores a pragma that it does not know.
#include "saxpy.h"

void saxpy(size_t n, float a, const float *x, float *y) {
// expect-below: build-error
#pragma opm target teams distribute parallel for map(to : x[0 : n]) map(tofrom : y[0 : n])
  for (size_t i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
}
