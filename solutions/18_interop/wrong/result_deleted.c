// `delete` in place of `from`: what the library wrote is thrown away.
#include "interop.h"

#include <omp.h>

static float *on_device(const float *host) {
  return omp_get_mapped_ptr(host, omp_get_default_device());
}

void network(int batch, int features, int neurons, const float *x, const float *w1,
             const float *bias, const float *w2, float *hidden, float *y) {
  int samples = batch * features, weights = features * neurons, cells = batch * neurons;
#pragma omp target enter data map(to : x[0 : samples], w1[0 : weights], w2[0 : weights])           \
    map(alloc : hidden[0 : cells], y[0 : samples])

  blas_sgemm(BLAS_TF32, batch, neurons, features, on_device(x), on_device(w1), on_device(hidden));
#pragma omp target teams distribute parallel for map(to : bias[0 : neurons]) nowait
  for (int e = 0; e < cells; e++)
    hidden[e] = hidden[e] > -bias[e % neurons] ? hidden[e] + bias[e % neurons] : 0;
#pragma omp taskwait
  // expect-below: result-lost
  blas_sgemm(BLAS_FP32, batch, features, neurons, on_device(hidden), on_device(w2), on_device(y));

#pragma omp target exit data map(delete : y[0 : samples])                                          \
    map(release : x[0 : samples], w1[0 : weights], w2[0 : weights], hidden[0 : cells])
}
