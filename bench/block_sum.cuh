#pragma once

#include <cub/block/block_reduce.cuh>

// Adds every thread's `part` to `*total`, with one atomic operation for the whole block.
template <int THREADS> __device__ void add_block_sum(double *total, double part) {
  using Reduce = cub::BlockReduce<double, THREADS>;
  __shared__ typename Reduce::TempStorage storage;
  double sum = Reduce(storage).Sum(part);
  if (threadIdx.x == 0)
    atomicAdd(total, sum);
}
