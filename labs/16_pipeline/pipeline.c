#include "pipeline.h"

void pipeline(size_t n, size_t chunk, int rounds, const float *in, float *out) {
  for (size_t start = 0; start < n; start += chunk) {
    size_t count = n - start < chunk ? n - start : chunk;

    // TODO: run this piece on the device, mapping only its own part of `in` and `out`.
    // TODO: go on to the next piece without waiting, but keep within PIPELINE_MAX_CHUNKS.
    for (size_t i = start; i < start + count; i++)
      out[i] = pipeline_work(in[i], rounds);
  }
  // TODO: all of `out` must be ready on return.
}
