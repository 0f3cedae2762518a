// A block is larger than the whole of a small problem, which must not be taken for one team.
#include "saxpy.h"

void saxpy(size_t n, float a, const float *x, float *y) {
#pragma omp target teams distribute map(to : x[0 : n]) map(tofrom : y[0 : n])
  for (size_t b = 0; b < n; b += 65536) {
#pragma omp parallel for
    for (size_t i = b; i < (b + 65536 < n ? b + 65536 : n); i++)
      y[i] = a * x[i] + y[i];
  }
}
