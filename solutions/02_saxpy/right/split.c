// Each level has its own directive, and a team's part is a block.
#include "saxpy.h"

void saxpy(size_t n, float a, const float *x, float *y) {
  const size_t block = 512;
#pragma omp target map(to : x[0 : n]) map(tofrom : y[0 : n])
#pragma omp teams
#pragma omp distribute
  for (size_t first = 0; first < n; first += block) {
    size_t end = first + block < n ? first + block : n;
#pragma omp parallel for simd
    for (size_t i = first; i < end; i++)
      y[i] = a * x[i] + y[i];
  }
}
