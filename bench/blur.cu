// yardstick: CUDA kernel
#include "yardstick.cuh"

extern "C" {
#include "blur.h"
}

constexpr int THREADS = 256, STRIP = 8;

// A thread takes STRIP pixels of one column, and each row sum serves three of them.
static __global__ void blur_strips(int rows, int cols, const float *__restrict__ in,
                                   float *__restrict__ out) {
  int j = blockIdx.x * THREADS + threadIdx.x, top = blockIdx.y * STRIP;
  if (j >= cols)
    return;
  int left = max(j - 1, 0), right = min(j + 1, cols - 1);
  float across[STRIP + 2];
#pragma unroll
  for (int k = 0; k < STRIP + 2; k++) {
    const float *row = in + size_t(min(max(top + k - 1, 0), rows - 1)) * cols;
    across[k] = row[left] + 2 * row[j] + row[right];
  }
#pragma unroll
  for (int k = 0; k < STRIP; k++)
    if (top + k < rows)
      out[size_t(top + k) * cols + j] = (across[k] + 2 * across[k + 1] + across[k + 2]) / 16;
}

void blur(int rows, int cols, const float *in, float *out) {
  dim3 grid(blocks_for(cols, THREADS), blocks_for(rows, STRIP));
  blur_strips<<<grid, THREADS>>>(rows, cols, on_device(in), on_device(out));
  finish();
}
