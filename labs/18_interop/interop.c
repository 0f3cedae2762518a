#include "interop.h"

// TODO: let blas_sgemm do this, on the device.
static void multiply(int m, int n, int k, const float *a, const float *b, float *c) {
  for (int i = 0; i < m; i++) {
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int p = 0; p < k; p++)
        sum += a[(size_t)i * k + p] * b[(size_t)p * n + j];
      c[(size_t)i * n + j] = sum;
    }
  }
}

void network(int batch, int features, int neurons, const float *x, const float *w1,
             const float *bias, const float *w2, float *hidden, float *y) {
  // TODO: keep the data on the device for all three steps. `hidden` need never cross the link.
  multiply(batch, neurons, features, x, w1, hidden);

  // TODO: the library has no such step, so make it a kernel of your own.
  for (int i = 0; i < batch; i++) {
    for (int j = 0; j < neurons; j++) {
      float value = hidden[(size_t)i * neurons + j] + bias[j];
      hidden[(size_t)i * neurons + j] = value > 0 ? value : 0;
    }
  }

  multiply(batch, features, neurons, hidden, w2, y);
}
