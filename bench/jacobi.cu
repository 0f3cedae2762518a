// yardstick: CUDA kernel
#include "yardstick.cuh"

#include <utility>

extern "C" {
#include "jacobi.h"
}

constexpr int THREADS = 256, STRIP = 4;

// Like the tuned solution, it notes that some point moved instead of reducing to the largest move.
static __global__ void sweep(int rows, int cols, const double *__restrict__ old,
                             double *__restrict__ next, double tol, int number, int *last_moved) {
  int j = blockIdx.x * THREADS + threadIdx.x, top = blockIdx.y * STRIP;
  bool moved = false;
  if (j > 0 && j < cols - 1) {
    double column[STRIP + 2], sides[STRIP + 2];
#pragma unroll
    for (int k = 0; k < STRIP + 2; k++) {
      const double *point = old + size_t(min(max(top + k - 1, 0), rows - 1)) * cols + j;
      column[k] = point[0];
      if (k > 0 && k <= STRIP)
        sides[k] = point[-1] + point[1];
    }
#pragma unroll
    for (int k = 0; k < STRIP; k++) {
      int i = top + k;
      double value =
          i > 0 && i < rows - 1 ? 0.25 * (column[k] + column[k + 2] + sides[k + 1]) : column[k + 1];
      moved |= fabs(value - column[k + 1]) > tol;
      if (i < rows)
        next[size_t(i) * cols + j] = value;
    }
  } else if (j < cols) {
    for (int i = top; i < min(top + STRIP, rows); i++)
      next[size_t(i) * cols + j] = old[size_t(i) * cols + j];
  }
  if (moved && *last_moved != number)
    *last_moved = number;
}

int jacobi(int rows, int cols, double *grid, double *scratch, double tol, int max_sweeps) {
  static Workspace workspace;
  int *last_moved = workspace.reserve<int>(1), sweeps = 0;
  double *old = on_device(grid), *next = on_device(scratch);
  dim3 blocks(blocks_for(cols, THREADS), blocks_for(rows, STRIP));

  CHECK(cudaMemsetAsync(last_moved, 0, sizeof *last_moved));
  while (sweeps < max_sweeps) {
    sweep<<<blocks, THREADS>>>(rows, cols, old, next, tol, ++sweeps, last_moved);
    std::swap(old, next);
    if (read_back(last_moved) != sweeps)
      break;
  }
  if (sweeps % 2 == 1)
    CHECK(cudaMemcpyAsync(next, old, sizeof(double) * rows * cols, cudaMemcpyDeviceToDevice));
  finish();
  return sweeps;
}
