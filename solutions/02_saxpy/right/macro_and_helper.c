// The pragma comes from a macro, and the arithmetic from a function.
#include "saxpy.h"

#define PRAGMA(text) _Pragma(#text)
#define OFFLOAD(clauses) PRAGMA(omp target teams distribute parallel for clauses)

static float scaled_sum(float a, float x, float y) {
  return a * x + y;
}

void saxpy(size_t n, float a, const float *x, float *y) {
  OFFLOAD(map(to : x [0:n]) map(tofrom : y [0:n]))
  for (size_t i = 0; i < n; i++)
    y[i] = scaled_sum(a, x[i], y[i]);
}
