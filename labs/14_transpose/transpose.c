#include "transpose.h"

void transpose(int rows, int cols, const double *in, double *out) {
  // TODO: run this on the device. One directive is enough to pass.
  // TODO: for speed, give each team a tile, so that reads and writes both run along rows.
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++)
      out[(size_t)j * rows + i] = in[(size_t)i * cols + j];
}
