#include "matmul.h"

void matmul(int m, int n, int k, const float *a, const float *b, float *c) {
  // TODO: run this on the device, with one element of c for each thread. That passes.
  // TODO: for speed, let a thread compute a small block of c, and a team share tiles of a and b.
  for (int i = 0; i < m; i++) {
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int p = 0; p < k; p++)
        sum += a[(size_t)i * k + p] * b[(size_t)p * n + j];
      c[(size_t)i * n + j] = sum;
    }
  }
}
