// Two passes of 1-2-1 over one flat index, through a picture that only the device fills.
#include "blur.h"

#include <stdlib.h>

void blur(int rows, int cols, const float *in, float *out) {
  size_t width = cols, n = rows * width;
  float *across = malloc(n * sizeof *across);
  if (!across)
    abort();

#pragma omp target data map(to : in[0 : n]) map(alloc : across[0 : n]) map(from : out[0 : n])
  {
#pragma omp target teams distribute parallel for
    for (size_t p = 0; p < n; p++) {
      size_t j = p % width;
      across[p] = (in[j > 0 ? p - 1 : p] + 2 * in[p] + in[j + 1 < width ? p + 1 : p]) / 4;
    }
#pragma omp target teams distribute parallel for
    for (size_t p = 0; p < n; p++) {
      size_t above = p >= width ? p - width : p, below = p + width < n ? p + width : p;
      out[p] = (across[above] + 2 * across[p] + across[below]) / 4;
    }
  }
  free(across);
}
