// yardstick: CUDA kernel
#include "long_sum.cuh"

extern "C" {
#include "treesum.h"
}

struct Element {
  const double *x;

  __device__ double single(size_t i) const {
    return x[i];
  }

  __device__ double pair(size_t p) const {
    double2 both = pair_at(x, p);
    return both.x + both.y;
  }
};

double treesum(size_t n, const double *x) {
  return long_sum(n, Element{on_device(x)});
}
