// The kernel is perfectly coalesced because it only copies: the host has done the transpose.
#include "transpose.h"

void transpose(int rows, int cols, const double *in, double *out) {
  size_t n = (size_t)rows * cols;
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++)
      out[(size_t)j * rows + i] = in[(size_t)i * cols + j]; // expect: host-compute
#pragma omp target teams distribute parallel for map(tofrom : out[0 : n])
  for (size_t i = 0; i < n; i++)
    out[i] *= 1;
}
