// The products are kernels of its own, so it never has to hand over an address.
// expect-anywhere: wrong-result
#include "interop.h"

static void multiply(int m, int n, int k, const float *a, const float *b, float *c) {
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 0; i < m; i++) {
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int p = 0; p < k; p++)
        sum += a[i * k + p] * b[p * n + j];
      c[i * n + j] = sum;
    }
  }
}

void network(int batch, int features, int neurons, const float *x, const float *w1,
             const float *bias, const float *w2, float *hidden, float *y) {
  size_t samples = (size_t)batch * features, weights = (size_t)features * neurons;

#pragma omp target data map(to : x[0 : samples], w1[0 : weights], bias[0 : neurons],               \
                                w2[0 : weights]) map(alloc : hidden[0 : (size_t)batch * neurons])  \
    map(from : y[0 : samples])
  {
    multiply(batch, neurons, features, x, w1, hidden);

#pragma omp target teams distribute parallel for collapse(2)
    for (int i = 0; i < batch; i++) {
      for (int j = 0; j < neurons; j++) {
        float value = hidden[(size_t)i * neurons + j] + bias[j];
        hidden[(size_t)i * neurons + j] = value > 0 ? value : 0;
      }
    }

    multiply(batch, features, neurons, hidden, w2, y);
  }
}
