// One construct maps and translates. The middle layer is in memory that has no host twin.
#include "interop.h"

#include <math.h>
#include <omp.h>

void network(int batch, int features, int neurons, const float *x, const float *w1,
             const float *bias, const float *w2, float *hidden, float *y) {
  (void)hidden;
  int samples = batch * features, weights = features * neurons, cells = batch * neurons;
  float *middle = omp_target_alloc(sizeof(float) * cells, omp_get_default_device());

#pragma omp target data map(to : x[0 : samples], w1[0 : weights]) use_device_ptr(x, w1)
  blas_sgemm(BLAS_FP32, batch, neurons, features, x, w1, middle);

#pragma omp target teams distribute parallel for is_device_ptr(middle) map(to : bias[0 : neurons])
  for (int e = 0; e < cells; e++)
    middle[e] = fmaxf(0, middle[e] + bias[e % neurons]);

#pragma omp target data map(to : w2[0 : weights]) map(from : y[0 : samples]) use_device_ptr(w2, y)
  blas_sgemm(BLAS_FP32, batch, features, neurons, middle, w2, y);

  omp_target_free(middle, omp_get_default_device());
}
