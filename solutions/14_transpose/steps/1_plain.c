// Step 1: one thread for each element. Reads run along a row, but writes are a whole row apart.
#include "transpose.h"

void transpose(int rows, int cols, const double *in, double *out) {
  size_t n = (size_t)rows * cols;
#pragma omp target teams distribute parallel for collapse(2) map(to : in[0 : n])                   \
    map(from : out[0 : n])
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++)
      out[(size_t)j * rows + i] = in[(size_t)i * cols + j];
}
