// No `depend`: it starts as many pieces as fit, and waits for them all before it starts more.
#include "pipeline.h"

void pipeline(size_t n, size_t chunk, int rounds, const float *in, float *out) {
  for (size_t start = 0, piece = 1; start < n; start += chunk, piece++) {
    size_t count = n - start < chunk ? n - start : chunk;
#pragma omp target teams distribute parallel for nowait map(to : in[start : count])                \
    map(from : out[start : count])
    for (size_t i = start; i < start + count; i++)
      out[i] = pipeline_work(in[i], rounds);
    if (piece % (PIPELINE_MAX_CHUNKS / 2) == 0) {
#pragma omp taskwait
    }
  }
#pragma omp taskwait
}
