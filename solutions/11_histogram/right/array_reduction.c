// An array reduction gives every thread 256 counters of its own, so it pays to have few threads.
#include "histogram.h"

void histogram(size_t n, const unsigned char *data, unsigned *bins) {
  unsigned counts[HISTOGRAM_BINS] = {0};

#pragma omp target teams distribute parallel for num_teams(128) map(to : data[0 : n])              \
    reduction(+ : counts)
  for (size_t i = 0; i < n; i++)
    counts[data[i]]++;

  for (int v = 0; v < HISTOGRAM_BINS; v++)
    bins[v] = counts[v];
}
