// yardstick: cuBLAS ddot
#include "blas.cuh"

extern "C" {
#include "dot.h"
}

double dot(size_t n, const double *x, const double *y) {
  double sum = 0; // cuBLAS waits for a result that goes to the host
  CHECK(cublasDdot_64(blas(), n, on_device(x), 1, on_device(y), 1, &sum));
  return sum;
}
