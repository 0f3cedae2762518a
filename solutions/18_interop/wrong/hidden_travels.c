// Each step maps its own operands, so `hidden` crosses the link four times.
// expect-anywhere: excess-transfer
#include "interop.h"

static void multiply(int m, int n, int k, const float *a, const float *b, float *c) {
#pragma omp target data map(to : a[0 : m * k], b[0 : k * n]) map(from : c[0 : m * n])              \
    use_device_ptr(a, b, c)
  blas_sgemm(BLAS_FP32, m, n, k, a, b, c);
}

void network(int batch, int features, int neurons, const float *x, const float *w1,
             const float *bias, const float *w2, float *hidden, float *y) {
  multiply(batch, neurons, features, x, w1, hidden);
#pragma omp target teams distribute parallel for map(to : bias[0 : neurons])                       \
    map(tofrom : hidden[0 : batch * neurons])
  for (int e = 0; e < batch * neurons; e++)
    hidden[e] = hidden[e] > -bias[e % neurons] ? hidden[e] + bias[e % neurons] : 0;
  multiply(batch, features, neurons, hidden, w2, y);
}
