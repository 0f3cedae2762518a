// yardstick: cuBLAS saxpy
#include "blas.cuh"

extern "C" {
#include "saxpy.h"
}

void saxpy(size_t n, float a, const float *x, float *y) {
  CHECK(cublasSaxpy_64(blas(), n, &a, on_device(x), 1, on_device(y), 1));
  finish();
}
