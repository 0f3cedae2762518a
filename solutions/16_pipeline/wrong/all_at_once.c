// Nothing limits how many pieces are under way, so nothing limits the device memory that they hold.
// expect-anywhere: excess-transfer
#include "pipeline.h"

void pipeline(size_t n, size_t chunk, int rounds, const float *in, float *out) {
  for (size_t start = 0; start < n; start += chunk) {
    size_t count = n - start < chunk ? n - start : chunk;
#pragma omp target teams distribute parallel for nowait map(to : in[start : count])                \
    map(from : out[start : count])
    for (size_t i = start; i < start + count; i++)
      out[i] = pipeline_work(in[i], rounds);
  }
#pragma omp taskwait
}
