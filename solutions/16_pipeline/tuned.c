// Allocating or freeing device memory can stall the whole GPU, so this does it once, and then
// passes the chunks through a few slots. Each slot is a chain of tasks, and the chains overlap.
#include "pipeline.h"

#include <omp.h>

enum { SLOTS = 4 };

void pipeline(size_t n, size_t chunk, int rounds, const float *in, float *out) {
  int device = omp_get_default_device(), host = omp_get_initial_device();
  float *buffer = omp_target_alloc(SLOTS * chunk * sizeof(float), device);
  omp_depend_t turn[SLOTS];
  char slots[SLOTS];
  for (int s = 0; s < SLOTS; s++) {
#pragma omp depobj(turn[s]) depend(inout : slots[s])
  }
  for (size_t start = 0; start < n; start += chunk) {
    size_t count = n - start < chunk ? n - start : chunk, s = start / chunk % SLOTS;
    float *slot = buffer + s * chunk;
    omp_target_memcpy_async(slot, in + start, count * sizeof(float), 0, 0, device, host, 1,
                            &turn[s]);
#pragma omp target teams distribute parallel for is_device_ptr(slot) nowait depend(inout : slots[s])
    for (size_t i = 0; i < count; i++)
      slot[i] = pipeline_work(slot[i], rounds);
    omp_target_memcpy_async(out + start, slot, count * sizeof(float), 0, 0, host, device, 1,
                            &turn[s]);
  }
#pragma omp taskwait
  omp_target_free(buffer, device);
}
