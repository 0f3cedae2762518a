// The host clears its bins, and `from` does not send the zeros to the device.
#include "histogram.h"

void histogram(size_t n, const unsigned char *data, unsigned *bins) {
  for (int v = 0; v < HISTOGRAM_BINS; v++)
    bins[v] = 0;

#pragma omp target teams distribute parallel for map(to : data[0 : n])                             \
    map(from : bins[0 : HISTOGRAM_BINS])
  for (size_t i = 0; i < n; i++) {
#pragma omp atomic update
    bins[data[i]]++; // expect: uninitialized-read
  }
}
