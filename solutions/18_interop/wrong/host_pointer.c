// `b` is mapped, but left out of use_device_ptr, so the library gets its host address.
#include "interop.h"

// Takes host addresses of mapped data. Inside the region, each name is the device's address.
static void multiply(int m, int n, int k, const float *a, const float *b, float *c) {
#pragma omp target data use_device_ptr(a, c)
  blas_sgemm(BLAS_TF32, m, n, k, a, b, c); // expect: unmapped-access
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
