// No tiles: the writes are coalesced, and the reads are not.
#include "transpose.h"

void transpose(int rows, int cols, const double *in, double *out) {
  size_t n = (size_t)rows * cols;
#pragma omp target teams distribute parallel for collapse(2) map(to : in[0 : n])                   \
    map(from : out[0 : n])
  for (int j = 0; j < cols; j++)
    for (int i = 0; i < rows; i++)
      out[(size_t)j * rows + i] = in[(size_t)i * cols + j];
}
