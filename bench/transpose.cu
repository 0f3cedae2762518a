// yardstick: CUDA kernel
#include "yardstick.cuh"

extern "C" {
#include "transpose.h"
}

constexpr int TILE = 32, SPAN = 8;

// Blocks that run together go down a column of tiles, so their writes join up in `out`.
static __global__ void turn(int rows, int cols, const double *__restrict__ in,
                            double *__restrict__ out) {
  __shared__ double tile[TILE][TILE + 1];
  int top = blockIdx.x * TILE, left = blockIdx.y * TILE, x = threadIdx.x;
  double value[TILE / SPAN];
  for (int k = 0, y = threadIdx.y; k < TILE / SPAN; k++, y += SPAN)
    value[k] = top + y < rows && left + x < cols ? in[size_t(top + y) * cols + left + x] : 0;
  for (int k = 0, y = threadIdx.y; k < TILE / SPAN; k++, y += SPAN)
    tile[y][x] = value[k];
  __syncthreads();
  for (int k = 0, y = threadIdx.y; k < TILE / SPAN; k++, y += SPAN)
    if (top + x < rows && left + y < cols)
      out[size_t(left + y) * rows + top + x] = tile[x][y];
}

void transpose(int rows, int cols, const double *in, double *out) {
  if (rows == 0 || cols == 0)
    return;
  dim3 blocks(blocks_for(rows, TILE), blocks_for(cols, TILE));
  turn<<<blocks, dim3(TILE, SPAN)>>>(rows, cols, on_device(in), on_device(out));
  finish();
}
