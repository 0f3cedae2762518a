// yardstick: CUDA kernel
#include "yardstick.cuh"

extern "C" {
#include "histogram.h"
}

constexpr int THREADS = 1024, COPIES = 32, AHEAD = 2, WAVES = 1;

// A block keeps a counter for each value in each memory bank, so a warp's threads never collide.
static __global__ void __launch_bounds__(THREADS, 2048 / THREADS)
    count(size_t n, const unsigned char *__restrict__ data, unsigned *bins) {
  __shared__ unsigned local[HISTOGRAM_BINS][COPIES];
  for (int i = threadIdx.x; i < HISTOGRAM_BINS * COPIES; i += THREADS)
    local[i / COPIES][i % COPIES] = 0;
  __syncthreads();

  constexpr size_t STEP = AHEAD * THREADS; // packs of 16 bytes that a block reads at once
  size_t steps = n / sizeof(uint4) / STEP, copy = threadIdx.x % COPIES;
  for (size_t step = blockIdx.x; step < steps; step += gridDim.x) {
    uint4 packs[AHEAD];
    for (int k = 0; k < AHEAD; k++)
      packs[k] = reinterpret_cast<const uint4 *>(data)[step * STEP + k * THREADS + threadIdx.x];
#pragma unroll
    for (uint4 pack : packs)
#pragma unroll
      for (unsigned word : {pack.x, pack.y, pack.z, pack.w})
#pragma unroll
        for (int byte = 0; byte < 4; byte++)
          atomicAdd(&local[__byte_perm(word, 0, 0x4440 + byte)][copy], 1);
  }
  for (size_t i = steps * STEP * sizeof(uint4) + blockIdx.x * THREADS + threadIdx.x; i < n;
       i += gridDim.x * THREADS)
    atomicAdd(&local[data[i]][copy], 1);
  __syncthreads();

  for (int v = threadIdx.x; v < HISTOGRAM_BINS; v += THREADS) {
    unsigned sum = 0;
    for (int c = 0; c < COPIES; c++)
      sum += local[v][(v + c) % COPIES];
    atomicAdd(&bins[v], sum);
  }
}

void histogram(size_t n, const unsigned char *data, unsigned *bins) {
  static int blocks = WAVES * resident_blocks(count, THREADS);
  CHECK(cudaMemsetAsync(on_device(bins), 0, HISTOGRAM_BINS * sizeof *bins));
  count<<<blocks, THREADS>>>(n, on_device(data), on_device(bins));
  finish();
}
