// With no `collapse`, a picture of three rows keeps three threads busy.
#include "blur.h"

// The nearest index from 0 to count - 1.
static int clamp(int index, int count) {
  if (index < 0)
    return 0;
  return index < count ? index : count - 1;
}

void blur(int rows, int cols, const float *in, float *out) {
  size_t n = (size_t)rows * cols;

// expect-below: not-parallel
#pragma omp target teams distribute parallel for map(to : in[0 : n]) map(from : out[0 : n])
  for (int i = 0; i < rows; i++) {
    for (int j = 0; j < cols; j++) {
      float sum = 0;
      for (int di = -1; di <= 1; di++) {
        for (int dj = -1; dj <= 1; dj++) {
          float weight = (di == 0 ? 2.0f : 1.0f) * (dj == 0 ? 2.0f : 1.0f);
          sum += weight * in[(size_t)clamp(i + di, rows) * cols + clamp(j + dj, cols)];
        }
      }
      out[(size_t)i * cols + j] = sum / 16;
    }
  }
}
