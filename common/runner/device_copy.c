// A copy within one device never crosses the link, so it is no transfer. OMPT reports it as one,
// and the CPU device even makes it by way of the host. The ledger is told here instead.
#include "offlab/library.h"
#include <dlfcn.h>
#include <omp.h>
#include <stdbool.h>

int omp_target_memcpy(void *to, const void *from, size_t bytes, size_t to_offset,
                      size_t from_offset, int to_device, int from_device) {
  __typeof__(omp_target_memcpy) *copy;
  *(void **)&copy = dlsym(RTLD_NEXT, "omp_target_memcpy");
  bool within = to_device == from_device && to_device >= 0 && to_device != omp_get_initial_device();
  if (within)
    offlab_library_begin();
  int status = copy(to, from, bytes, to_offset, from_offset, to_device, from_device);
  if (within)
    offlab_library_end();
  return status;
}
