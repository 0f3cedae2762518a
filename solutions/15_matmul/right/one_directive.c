// One element of c for each thread: two loads for every multiply-add.
#include "matmul.h"

void matmul(int m, int n, int k, const float *a, const float *b, float *c) {
#pragma omp target teams distribute parallel for collapse(2)                                       \
    map(to : a[0 : (size_t)m * k], b[0 : (size_t)k * n]) map(from : c[0 : (size_t)m * n])
  for (int i = 0; i < m; i++) {
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int p = 0; p < k; p++)
        sum += a[(size_t)i * k + p] * b[(size_t)p * n + j];
      c[(size_t)i * n + j] = sum;
    }
  }
}
