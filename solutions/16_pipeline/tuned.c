// Allocating or freeing device memory stalls the whole GPU, so this keeps one buffer and passes
// the chunks through a few slots of it, working in place. The tasks of one slot form a chain: copy
// in, compute, copy out, next chunk. The chains overlap.
#include "pipeline.h"

#include <omp.h>
#include <stdlib.h>

enum { SLOTS = 4 };

// The buffer stays for the next call, as a library's workspace does. So only one host thread may
// call `pipeline` at a time.
static float *workspace(size_t count, int device) {
  static float *buffer;
  static size_t held;
  static int holder;
  if (count != held || device != holder) {
    omp_target_free(buffer, holder);
    buffer = omp_target_alloc(count * sizeof(float), device);
    if (!buffer)
      abort();
    held = count;
    holder = device;
  }
  return buffer;
}

void pipeline(size_t n, size_t chunk, int rounds, const float *in, float *out) {
  if (n == 0)
    return;
  int device = omp_get_default_device(), host = omp_get_initial_device();
  float *buffer = workspace(n / SLOTS < chunk ? n : SLOTS * chunk, device);

  // The copy routines take their dependences as objects. Only the addresses in `chain` matter.
  char chain[SLOTS];
  omp_depend_t link[SLOTS];
  for (int s = 0; s < SLOTS; s++) {
#pragma omp depobj(link[s]) depend(inout : chain[s])
  }

  for (size_t start = 0; start < n; start += chunk) {
    size_t count = n - start < chunk ? n - start : chunk, s = start / chunk % SLOTS;
    size_t bytes = count * sizeof(float);
    float *slot = buffer + s * chunk;
    omp_target_memcpy_async(slot, in + start, bytes, 0, 0, device, host, 1, &link[s]);
#pragma omp target teams distribute parallel for is_device_ptr(slot) nowait depend(inout : chain[s])
    for (size_t i = 0; i < count; i++)
      slot[i] = pipeline_work(slot[i], rounds);
    omp_target_memcpy_async(out + start, slot, bytes, 0, 0, host, device, 1, &link[s]);
  }
#pragma omp taskwait

  for (int s = 0; s < SLOTS; s++) {
#pragma omp depobj(link[s]) destroy
  }
}
