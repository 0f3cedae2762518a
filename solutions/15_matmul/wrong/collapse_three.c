// The terms of one sum are spread over threads, which all add to the same element.
#include "matmul.h"

void matmul(int m, int n, int k, const float *a, const float *b, float *c) {
#pragma omp target data map(to : a[0 : m * k], b[0 : k * n]) map(from : c[0 : m * n])
  {
#pragma omp target teams distribute parallel for
    for (int e = 0; e < m * n; e++)
      c[e] = 0;
#pragma omp target teams distribute parallel for collapse(3)
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++)
        for (int p = 0; p < k; p++)
          c[i * n + j] += a[i * k + p] * b[p * n + j]; // expect: race
  }
}
