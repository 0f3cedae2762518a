// What only NVIDIA's driver can do. These use it if libomptarget has loaded it, and
// otherwise do nothing, so that building needs no CUDA headers.
#ifndef OFFLAB_CUDA_H
#define OFFLAB_CUDA_H

#include <dlfcn.h>
#include <omp.h>
#include <stddef.h>

static inline void *offlab_cuda_function(const char *name) {
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  return driver ? dlsym(driver, name) : NULL;
}

static inline void offlab_cuda_name(char *name, int size) {
  int (*get_name)(char *, int, int);
  *(void **)&get_name = offlab_cuda_function("cuDeviceGetName");
  if (get_name)
    get_name(name, size, omp_get_default_device());
}

// libomptarget has the host sleep while it waits for the GPU, and waking up costs more than a short
// kernel does. CUDA programs spin by default, and this makes OpenMP do the same.
static inline void offlab_cuda_spin(void) {
  enum { CU_CTX_SCHED_SPIN = 1 };
  int (*set_flags)(int, unsigned);
  *(void **)&set_flags = offlab_cuda_function("cuDevicePrimaryCtxSetFlags_v2");
  for (int device = 0; set_flags && device < omp_get_num_devices(); device++)
    set_flags(device, CU_CTX_SCHED_SPIN);
}

// Page-locks memory that exists already, which makes copies from it several times as fast.
static inline void offlab_cuda_pin(void *memory, size_t bytes) {
  int (*pin)(void *, size_t, unsigned);
  *(void **)&pin = offlab_cuda_function("cuMemHostRegister_v2");
  if (pin)
    pin(memory, bytes, 0);
}

// The function that waits for all of the GPU's work, or NULL.
typedef int (*OfflabCudaWait)(void);
static inline OfflabCudaWait offlab_cuda_wait(void) {
  OfflabCudaWait wait;
  *(void **)&wait = offlab_cuda_function("cuCtxSynchronize");
  return wait;
}

#endif
