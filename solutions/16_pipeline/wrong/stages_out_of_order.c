// The copy back has no `depend`, so it need not wait for its kernel.
#include "pipeline.h"

enum { LANES = 3 };

void pipeline(size_t n, size_t chunk, int rounds, const float *in, float *out) {
#pragma omp taskgroup
  for (size_t start = 0; start < n; start += chunk) {
    size_t count = n - start < chunk ? n - start : chunk;
    const float *from = in + start;
    float *to = out + start;
#pragma omp target enter data nowait depend(inout : out[start % (LANES * chunk)])                  \
    map(to : from[0 : count]) map(alloc : to[0 : count])
#pragma omp target teams distribute parallel for nowait depend(                                    \
        inout : out[start % (LANES * chunk)]) map(alloc : from[0 : count], to[0 : count])
    for (size_t i = 0; i < count; i++)
      to[i] = pipeline_work(from[i], rounds);
// expect-below: missing-wait
#pragma omp target exit data nowait map(release : from[0 : count]) map(from : to[0 : count])
  }
}
