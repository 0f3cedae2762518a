// yardstick: CUDA kernel
#include "long_sum.cuh"

extern "C" {
#include "dot.h"
}

struct Product {
  const double *x, *y;

  __device__ double single(size_t i) const {
    return x[i] * y[i];
  }

  __device__ double pair(size_t p) const {
    double2 a = pair_at(x, p), b = pair_at(y, p);
    return a.x * b.x + a.y * b.y;
  }
};

double dot(size_t n, const double *x, const double *y) {
  return long_sum(n, Product{on_device(x), on_device(y)});
}
