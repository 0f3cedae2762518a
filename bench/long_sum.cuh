#pragma once

#include "block_sum.cuh"
#include "yardstick.cuh"

constexpr int SUM_THREADS = 256, SUM_AHEAD = 4, SUM_BLOCKS = 8192;

// Adds term.pair(p) for every whole pair of the `n` terms, and term.single(n - 1) if n is odd.
template <typename Term> __global__ void add_terms(size_t n, Term term, double *total) {
  size_t p = size_t(blockIdx.x) * SUM_THREADS * SUM_AHEAD + threadIdx.x, pairs = n / 2;
  double part = p == 0 && n % 2 ? term.single(n - 1) : 0;
  for (; p + (SUM_AHEAD - 1) * SUM_THREADS < pairs; p += gridDim.x * SUM_THREADS * SUM_AHEAD)
    for (int k = 0; k < SUM_AHEAD; k++)
      part += term.pair(p + k * SUM_THREADS);
  for (; p < pairs; p += SUM_THREADS)
    part += term.pair(p);
  add_block_sum<SUM_THREADS>(total, part);
}

// A sum over arrays of doubles, which a thread reads 16 bytes at a time.
template <typename Term> double long_sum(size_t n, Term term) {
  static Workspace workspace;
  double *total = workspace.reserve<double>(1);
  unsigned blocks = min(blocks_for(n + 1, 2 * SUM_THREADS * SUM_AHEAD), SUM_BLOCKS);
  CHECK(cudaMemsetAsync(total, 0, sizeof *total));
  add_terms<<<blocks, SUM_THREADS>>>(n, term, total);
  return read_back(total);
}

inline __device__ double2 pair_at(const double *array, size_t p) {
  return reinterpret_cast<const double2 *>(array)[p];
}
