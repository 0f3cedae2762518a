// yardstick: CUDA kernel
#include "block_sum.cuh"
#include "yardstick.cuh"

extern "C" {
#include "integrate.h"
}

constexpr int THREADS = 256, WAVES = 8; // several waves of blocks even out the multiprocessors

static __global__ void add_heights(double lo, double width, size_t n, double *total) {
  size_t first = blockIdx.x * THREADS + threadIdx.x, stride = gridDim.x * THREADS;
  double middle = first + 0.5, part = 0;
#pragma unroll 4
  for (size_t i = first; i < n; i += stride) {
    double t = lo + middle * width;
    part += 4 / (1 + t * t);
    middle += stride;
  }
  add_block_sum<THREADS>(total, part);
}

double integrate(double lo, double hi, size_t n) {
  static Workspace workspace;
  static int blocks = WAVES * resident_blocks(add_heights, THREADS);
  double width = (hi - lo) / n, *total = workspace.reserve<double>(1);
  CHECK(cudaMemsetAsync(total, 0, sizeof *total));
  add_heights<<<blocks, THREADS>>>(lo, width, n, total);
  return read_back(total) * width;
}
