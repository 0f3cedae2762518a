// yardstick: CUDA kernel
#include "run.cuh"
#include "yardstick.cuh"

extern "C" {
#include "saxpy.h"
}

constexpr int THREADS = 256, WIDTH = 4;

static __global__ void scale_and_add(size_t n, float a, const float *x, float *y) {
  size_t i = (size_t(blockIdx.x) * THREADS + threadIdx.x) * WIDTH;
  if (i + WIDTH <= n) {
    auto from = Run<WIDTH>::load(x + i), to = Run<WIDTH>::load(y + i);
    for (int q = 0; q < WIDTH; q++)
      to.at[q] += a * from.at[q];
    to.store(y + i);
  } else {
    for (; i < n; i++)
      y[i] += a * x[i];
  }
}

void saxpy(size_t n, float a, const float *x, float *y) {
  if (n == 0)
    return;
  scale_and_add<<<blocks_for(n, THREADS * WIDTH), THREADS>>>(n, a, on_device(x), on_device(y));
  finish();
}
