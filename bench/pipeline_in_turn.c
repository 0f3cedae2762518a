// The pipeline lab's work with no overlap: each piece is copied in, computed and copied out before
// the next one starts. The lab's check refuses it; it is the baseline that shows what overlap
// gains.
#include "pipeline.h"

void pipeline(size_t n, size_t chunk, int rounds, const float *in, float *out) {
  for (size_t start = 0; start < n; start += chunk) {
    size_t count = n - start < chunk ? n - start : chunk;
#pragma omp target teams distribute parallel for map(to : in[start : count])                       \
    map(from : out[start : count])
    for (size_t i = start; i < start + count; i++)
      out[i] = pipeline_work(in[i], rounds);
  }
}
