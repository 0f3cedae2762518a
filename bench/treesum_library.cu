// yardstick: CUB DeviceReduce
#include "yardstick.cuh"

#include <cub/device/device_reduce.cuh>

extern "C" {
#include "treesum.h"
}

double treesum(size_t n, const double *x) {
  static Workspace result, scratch;
  double *total = result.reserve<double>(1);
  size_t bytes = 0;
  CHECK(cub::DeviceReduce::Sum(nullptr, bytes, on_device(x), total, n));
  CHECK(cub::DeviceReduce::Sum(scratch.reserve<char>(bytes), bytes, on_device(x), total, n));
  return read_back(total);
}
