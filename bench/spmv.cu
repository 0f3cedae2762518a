// yardstick: CUDA kernel
#include "yardstick.cuh"

extern "C" {
#include "spmv.h"
}

constexpr int THREADS = 512, LANES = 8, ROWS = 512, AHEAD = 6;

// LANES neighbours share a row.
static __global__ void __launch_bounds__(THREADS)
    multiply(int rows, const int *__restrict__ row_start, const int *__restrict__ col,
             const double *__restrict__ val, const double *__restrict__ x, double *__restrict__ y) {
  __shared__ int starts[ROWS + 1];
  int lane = threadIdx.x % LANES, top = blockIdx.x * ROWS;
  for (int r = threadIdx.x; r <= ROWS; r += THREADS)
    starts[r] = row_start[min(top + r, rows)];
  __syncthreads();
  int where[AHEAD];
  auto fetch_columns = [&](int r) {
    int first = starts[r] + lane, left = starts[r + 1] - first;
    for (int u = 0; u < AHEAD; u++)
      where[u] = u * LANES < left ? (col + first)[u * LANES] : 0;
  };
  fetch_columns(threadIdx.x / LANES);
#pragma unroll 1
  for (int r = threadIdx.x / LANES; r < ROWS; r += THREADS / LANES) {
    int row = top + r, first = starts[r] + lane, end = starts[r + 1];
    double value[AHEAD], factor[AHEAD], sum = 0;
    for (int u = 0; u < AHEAD; u++)
      value[u] = u * LANES < end - first ? (val + first)[u * LANES] : 0;
    for (int u = 0; u < AHEAD; u++)
      factor[u] = x[where[u]];
    if (r + THREADS / LANES < ROWS)
      fetch_columns(r + THREADS / LANES);
    for (int u = 0; u < AHEAD; u++)
      sum += value[u] * factor[u];
#pragma unroll 1
    for (int k = first + AHEAD * LANES; k < end; k += LANES)
      sum += val[k] * x[col[k]];
    for (int half = LANES / 2; half > 0; half /= 2)
      sum += __shfl_down_sync(~0u, sum, half);
    if (lane == 0 && row < rows)
      y[row] = sum;
  }
}

void spmv(const Csr *a, const double *x, double *y) {
  multiply<<<blocks_for(a->rows, ROWS), THREADS>>>(a->rows, on_device(a->row_start),
                                                   on_device(a->col), on_device(a->val),
                                                   on_device(x), on_device(y));
  finish();
}
