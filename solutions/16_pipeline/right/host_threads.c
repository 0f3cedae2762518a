// No `nowait`: each of a few host threads waits for its own piece, and their pieces overlap.
#include "pipeline.h"

void pipeline(size_t n, size_t chunk, int rounds, const float *in, float *out) {
#pragma omp parallel for num_threads(PIPELINE_MAX_CHUNKS / 2) schedule(static, 1)
  for (size_t start = 0; start < n; start += chunk) {
    size_t count = n - start < chunk ? n - start : chunk;
#pragma omp target teams distribute parallel for map(to : in[start : count])                       \
    map(from : out[start : count])
    for (size_t i = start; i < start + count; i++)
      out[i] = pipeline_work(in[i], rounds);
  }
}
