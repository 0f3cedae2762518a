// yardstick: CUDA kernel
#include "yardstick.cuh"

extern "C" {
#include "mandelbrot.h"
}

// As in the tuned solution, a warp takes a compact patch and tests for escape once in a burst.
constexpr int PATCH_COLS = 8, BLOCK_ROWS = 16, BURST = 16;

static __device__ double2 advance(double2 z, double2 c) {
  return {fma(z.x, z.x, fma(-z.y, z.y, c.x)), fma(2 * z.x, z.y, c.y)};
}

static __device__ bool bounded(double2 z) {
  return z.x * z.x + z.y * z.y <= 4;
}

static __global__ void count_steps(int rows, int cols, double x0, double y0, double step,
                                   int max_iter, int *counts) {
  int j = blockIdx.x * PATCH_COLS + threadIdx.x, i = blockIdx.y * BLOCK_ROWS + threadIdx.y;
  if (i >= rows || j >= cols)
    return;
  double2 c = {x0 + j * step, y0 + i * step}, z = {};
  int count = 0;
  for (; count <= max_iter - BURST; count += BURST) {
    double2 ahead = z;
#pragma unroll
    for (int k = 0; k < BURST; k++)
      ahead = advance(ahead, c);
    if (!bounded(ahead))
      break;
    z = ahead;
  }
  for (; count < max_iter && bounded(z); count++)
    z = advance(z, c);
  counts[size_t(i) * cols + j] = count;
}

void mandelbrot(int rows, int cols, double x0, double y0, double step, int max_iter, int *counts) {
  dim3 grid(blocks_for(cols, PATCH_COLS), blocks_for(rows, BLOCK_ROWS));
  count_steps<<<grid, dim3(PATCH_COLS, BLOCK_ROWS)>>>(rows, cols, x0, y0, step, max_iter,
                                                      on_device(counts));
  finish();
}
