// b is mapped as if it were square, which is too short once n > k.
#include "matmul.h"

void matmul(int m, int n, int k, const float *a, const float *b, float *c) {
#pragma omp target teams distribute parallel for collapse(2)                                       \
    map(to : a[0 : (size_t)m * k], b[0 : (size_t)k * (k < n ? k : n)])                             \
    map(from : c[0 : (size_t)m * n])
  for (int i = 0; i < m; i++) {
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int p = 0; p < k; p++)
        sum += a[i * k + p] * b[p * n + j]; // expect: out-of-section
      c[(size_t)i * n + j] = sum;
    }
  }
}
