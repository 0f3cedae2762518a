// The tiling is in the maps, so all of b crosses the link again for every band of rows.
#include "matmul.h"

enum { BAND = 64 };

void matmul(int m, int n, int k, const float *a, const float *b, float *c) {
  for (int top = 0; top < m; top += BAND) {
    int rows = m - top < BAND ? m - top : BAND;
    // expect-below: excess-transfer
#pragma omp target teams distribute parallel for collapse(2)                                       \
    map(to : a[top * k : rows * k], b[0 : k * n]) map(from : c[top * n : rows * n])
    for (int i = top; i < top + rows; i++) {
      for (int j = 0; j < n; j++) {
        float sum = 0;
        for (int p = 0; p < k; p++)
          sum += a[i * k + p] * b[p * n + j];
        c[i * n + j] = sum;
      }
    }
  }
}
