// Blocks in registers and no team memory: the cache does the sharing. The terms are added last
// first.
#include "matmul.h"

enum { BLOCK = 4 };

void matmul(int m, int n, int k, const float *a, const float *b, float *c) {
#pragma omp target teams distribute parallel for collapse(2)                                       \
    map(to : a[0 : (size_t)m * k], b[0 : (size_t)k * n]) map(from : c[0 : (size_t)m * n])
  for (int top = 0; top < m; top += BLOCK) {
    for (int left = 0; left < n; left += BLOCK) {
      float sum[BLOCK][BLOCK] = {{0}}, column[BLOCK], row[BLOCK];
      for (int p = k - 1; p >= 0; p--) {
        for (int q = 0; q < BLOCK; q++) {
          column[q] = top + q < m ? a[(size_t)(top + q) * k + p] : 0;
          row[q] = left + q < n ? b[(size_t)p * n + left + q] : 0;
        }
        for (int i = 0; i < BLOCK; i++)
          for (int j = 0; j < BLOCK; j++)
            sum[i][j] += column[i] * row[j];
      }
      for (int i = 0; i < BLOCK; i++)
        for (int j = 0; j < BLOCK; j++)
          if (top + i < m && left + j < n)
            c[(size_t)(top + i) * n + left + j] = sum[i][j];
    }
  }
}
