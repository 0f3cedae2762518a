// Step 2: a thread keeps a BLOCK by BLOCK part of c in registers, so 8 loads feed 16 multiply-adds.
#include "matmul.h"

enum { BLOCK = 4 };

void matmul(int m, int n, int k, const float *a, const float *b, float *c) {
  int down = (m + BLOCK - 1) / BLOCK, across = (n + BLOCK - 1) / BLOCK;

  // A thread's columns are `across` apart, so neighbouring threads read neighbouring addresses.
#pragma omp target teams distribute parallel for collapse(2)                                       \
    map(to : a[0 : (size_t)m * k], b[0 : (size_t)k * n]) map(from : c[0 : (size_t)m * n])
  for (int y = 0; y < down; y++)
    for (int x = 0; x < across; x++) {
      // Beyond an edge it reads row or column 0 instead, and throws that sum away.
      int row[BLOCK], col[BLOCK];
      for (int e = 0; e < BLOCK; e++) {
        row[e] = y * BLOCK + e < m ? y * BLOCK + e : 0;
        col[e] = x + e * across < n ? x + e * across : 0;
      }
      float sum[BLOCK][BLOCK] = {0};
      for (int p = 0; p < k; p++)
        for (int i = 0; i < BLOCK; i++)
          for (int j = 0; j < BLOCK; j++)
            sum[i][j] += a[(size_t)row[i] * k + p] * b[(size_t)p * n + col[j]];
      for (int i = 0; i < BLOCK; i++)
        for (int j = 0; j < BLOCK; j++)
          if (y * BLOCK + i < m && x + j * across < n)
            c[(size_t)row[i] * n + col[j]] = sum[i][j];
    }
}
