// Only the columns are clamped, so the first and last rows read beyond the picture.
#include "blur.h"

// The nearest index from 0 to count - 1.
static int clamp(int index, int count) {
  if (index < 0)
    return 0;
  return index < count ? index : count - 1;
}

void blur(int rows, int cols, const float *in, float *out) {
  size_t n = (size_t)rows * cols;

#pragma omp target teams distribute parallel for collapse(2) map(to : in[0 : n])                   \
    map(from : out[0 : n])
  for (int i = 0; i < rows; i++) {
    for (int j = 0; j < cols; j++) {
      float sum = 0;
      for (int di = -1; di <= 1; di++) {
        for (int dj = -1; dj <= 1; dj++) {
          float weight = (di == 0 ? 2.0f : 1.0f) * (dj == 0 ? 2.0f : 1.0f);
          sum += weight * in[(i + di) * cols + clamp(j + dj, cols)]; // expect: out-of-section
        }
      }
      out[(size_t)i * cols + j] = sum / 16;
    }
  }
}
