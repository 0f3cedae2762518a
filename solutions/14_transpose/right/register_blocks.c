// Each thread turns a small block in its own registers, so there is nothing to wait for.
#include "transpose.h"

enum { BLOCK = 4 };

void transpose(int rows, int cols, const double *in, double *out) {
  size_t n = (size_t)rows * cols;
#pragma omp target teams distribute parallel for collapse(2) map(to : in[0 : n])                   \
    map(from : out[0 : n])
  for (int top = 0; top < rows; top += BLOCK) {
    for (int left = 0; left < cols; left += BLOCK) {
      double block[BLOCK][BLOCK];
      for (int y = 0; y < BLOCK; y++)
        for (int x = 0; x < BLOCK; x++)
          block[y][x] =
              top + y < rows && left + x < cols ? in[(size_t)(top + y) * cols + left + x] : 0;
      for (int x = 0; x < BLOCK && left + x < cols; x++)
        for (int y = 0; y < BLOCK && top + y < rows; y++)
          out[(size_t)(left + x) * rows + top + y] = block[y][x];
    }
  }
}
