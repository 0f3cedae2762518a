#ifndef PIPELINE_H
#define PIPELINE_H

#include <stddef.h>

// The device may hold at most this many times `chunk` floats at once, inputs and outputs together.
enum { PIPELINE_MAX_CHUNKS = 8 };

// The work on one element, which lies between 0 and 1: `rounds` steps of a slow decay.
#pragma omp declare target
static inline float pipeline_work(float value, int rounds) {
  for (int r = 0; r < rounds; r++)
    value *= 1.0f - 0.001f * value;
  return value;
}
#pragma omp end declare target

// Sets out[i] = pipeline_work(in[i], rounds) for `n` elements, 0 or more, in pieces of `chunk`
// elements, 1 or more; the last piece may be shorter. While one piece is computed, others are being
// copied. `in` and `out` are page-locked and do not overlap. All of `out` is ready on return.
void pipeline(size_t n, size_t chunk, int rounds, const float *in, float *out);

#endif
