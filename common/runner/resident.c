// Puts a case's arrays on the device before a timed call. The answer's own maps then find them
// present and copy nothing, so the clock sees its kernels alone.
#include "runner/runner.h"

static size_t mapped_bytes(const OfflabArray *array, size_t bytes) {
  return array->role == OFFLAB_ARGUMENT || array->role == OFFLAB_RETURNED ? 0 : bytes;
}

void offlab_make_resident(const OfflabCase *c, const size_t *bytes) {
  for (int i = 0; i < OFFLAB_MAX_ARRAYS && c->arrays[i].name; i++) {
    char *data = c->arrays[i].data;
    size_t n = mapped_bytes(&c->arrays[i], bytes[i]);
    if (n > 0) {
#pragma omp target enter data map(to : data[0 : n])
    }
  }
}

// While the judge ran the reference, the GPU dozed or served another process. Waking it happens
// here, off the clock.
void offlab_wake_device(void) {
  int calls = 0;
#pragma omp target map(tofrom : calls)
  calls++;
}

void offlab_end_residence(const OfflabCase *c, const size_t *bytes) {
  for (int i = 0; i < OFFLAB_MAX_ARRAYS && c->arrays[i].name; i++) {
    char *data = c->arrays[i].data; // NOLINT(*DeadStores): the analyzer skips these directives
    size_t n = mapped_bytes(&c->arrays[i], bytes[i]);
    if (n == 0)
      continue;
    if (c->arrays[i].role == OFFLAB_OUT || c->arrays[i].role == OFFLAB_INOUT) {
#pragma omp target update from(data[0 : n])
    }
#pragma omp target exit data map(delete : data[0 : n])
  }
}
