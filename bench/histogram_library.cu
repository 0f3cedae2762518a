// yardstick: CUB DeviceHistogram
#include "yardstick.cuh"

#include <cub/device/device_histogram.cuh>

extern "C" {
#include "histogram.h"
}

void histogram(size_t n, const unsigned char *data, unsigned *bins) {
  static Workspace scratch;
  size_t bytes = 0;
  auto count = [&](void *storage) {
    CHECK(cub::DeviceHistogram::HistogramEven(storage, bytes, on_device(data), on_device(bins),
                                              HISTOGRAM_BINS + 1, 0, int{HISTOGRAM_BINS},
                                              static_cast<long long>(n)));
  };
  count(nullptr); // only sets `bytes`
  count(scratch.reserve<char>(bytes));
  finish();
}
