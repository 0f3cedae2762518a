#include "histogram.h"

void histogram(size_t n, const unsigned char *data, unsigned *bins) {
  for (int v = 0; v < HISTOGRAM_BINS; v++)
    bins[v] = 0;

  // TODO: count on the device. Many threads will want the same bin at the same moment.
  // TODO: once that passes, give each team bins of its own, so that fewer threads compete.
  for (size_t i = 0; i < n; i++)
    bins[data[i]]++;
}
