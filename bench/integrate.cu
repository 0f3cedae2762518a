// yardstick: CUDA kernel
#include "block_sum.cuh"
#include "yardstick.cuh"

extern "C" {
#include "integrate.h"
}

constexpr int THREADS = 256, RUN = 32,
              WAVES = 8; // several waves of blocks even out the multiprocessors

static __device__ double height(double t) {
  return 4 / (1 + t * t);
}

static __global__ void add_heights(double lo, double width, size_t n, size_t share, double *total) {
  size_t i = size_t(blockIdx.x * THREADS + threadIdx.x) * RUN;
  double part = 0;
  for (; i + RUN <= n; i += gridDim.x * THREADS * RUN)
#pragma unroll
    for (int k = 0; k < RUN; k++)
      part += height(lo + (i + 0.5 + k) * width);
  for (; i < n; i++)
    part += height(lo + (i + 0.5) * width);
  add_block_sum<THREADS>(total, part);
}

double integrate(double lo, double hi, size_t n) {
  static Workspace workspace;
  static int blocks = WAVES * resident_blocks(add_heights, THREADS);
  double width = (hi - lo) / n, *total = workspace.reserve<double>(1);
  CHECK(cudaMemsetAsync(total, 0, sizeof *total));
  add_heights<<<blocks, THREADS>>>(lo, width, n, (n - 1) / (size_t(blocks) * THREADS) + 1, total);
  return read_back(total) * width;
}
