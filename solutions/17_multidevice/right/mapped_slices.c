// Maps in place of device pointers. The halos go through the host's arrays.
#include "multidevice.h"

#include <omp.h>

// Device d has the cells from edge(d) up to edge(d + 1).
static size_t edge(size_t n, int d, int devices) {
  return 1 + (n - 2) * d / devices;
}

void diffuse(size_t n, int steps, double *u, double *scratch) {
  int devices = omp_get_num_devices();
  if ((size_t)devices > n - 2)
    devices = (int)(n - 2);
  double *now = u, *next = scratch;
  next[0] = now[0];
  next[n - 1] = now[n - 1];

  for (int d = 0; d < devices; d++) {
    size_t lo = edge(n, d, devices), count = edge(n, d + 1, devices) - lo;
    (void)count;
#pragma omp target enter data device(d) map(to : now[lo - 1 : count + 2])                          \
    map(alloc : next[lo - 1 : count + 2])
  }
  for (int step = 0; step < steps; step++) {
    for (int d = 0; d < devices; d++) {
      size_t lo = edge(n, d, devices), hi = edge(n, d + 1, devices);
#pragma omp target teams distribute parallel for device(d)                                         \
    map(alloc : now[lo - 1 : hi - lo + 2], next[lo : hi - lo])
      for (size_t i = lo; i < hi; i++)
        next[i] = 0.25 * (now[i - 1] + now[i + 1]) + 0.5 * now[i];
#pragma omp target update device(d) from(next[lo : 1])
#pragma omp target update device(d) from(next[hi - 1 : 1])
    }
    for (int d = 0; d < devices; d++) {
#pragma omp target update device(d) to(next[edge(n, d, devices) - 1 : 1])
#pragma omp target update device(d) to(next[edge(n, d + 1, devices) : 1])
    }
    double *old = now;
    now = next;
    next = old;
  }
  for (int d = 0; d < devices; d++) {
    size_t lo = edge(n, d, devices), count = edge(n, d + 1, devices) - lo;
    if (now != u) {
#pragma omp target teams distribute parallel for device(d)                                         \
    map(alloc : now[lo : count], u[lo : count])
      for (size_t i = lo; i < lo + count; i++)
        u[i] = now[i];
    }
#pragma omp target update device(d) from(u[lo : count])
#pragma omp target exit data device(d)                                                             \
    map(delete : u[lo - 1 : count + 2], scratch[lo - 1 : count + 2])
  }
}
