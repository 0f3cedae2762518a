// yardstick: CUDA kernel
#include "run.cuh"
#include "yardstick.cuh"

extern "C" {
#include "blur.h"
}

constexpr int THREADS = 128, STRIP = 4;

// A thread takes a patch WIDTH pixels wide and STRIP high, and each row sum serves three pixels.
template <int WIDTH>
static __global__ void blur_patches(int rows, int cols, const float *__restrict__ in,
                                    float *__restrict__ out) {
  int j = (blockIdx.x * THREADS + threadIdx.x) * WIDTH, top = blockIdx.y * STRIP;
  if (j >= cols)
    return;
  float across[STRIP + 2][WIDTH];
#pragma unroll
  for (int k = 0; k < STRIP + 2; k++) {
    const float *row = in + size_t(min(max(top + k - 1, 0), rows - 1)) * cols;
    auto run = Run<WIDTH>::load(row + j);
    float left = row[max(j - 1, 0)], right = row[min(j + WIDTH, cols - 1)];
    for (int q = 0; q < WIDTH; q++)
      across[k][q] = run.before(q, left) + 2 * run.at[q] + run.after(q, right);
  }
#pragma unroll
  for (int k = 0; k < STRIP; k++) {
    Run<WIDTH> result;
    for (int q = 0; q < WIDTH; q++)
      result.at[q] = (across[k][q] + 2 * across[k + 1][q] + across[k + 2][q]) / 16;
    if (top + k < rows)
      result.store(out + size_t(top + k) * cols + j);
  }
}

void blur(int rows, int cols, const float *in, float *out) {
  int width = cols % 4 == 0 ? 4 : 1;
  auto kernel = width == 4 ? blur_patches<4> : blur_patches<1>;
  dim3 grid(blocks_for(cols / width, THREADS), blocks_for(rows, STRIP));
  kernel<<<grid, THREADS>>>(rows, cols, on_device(in), on_device(out));
  finish();
}
