// It needs no halo exchange, because the whole rod goes out and comes back in every step.
#include "multidevice.h"

#include <omp.h>
#include <string.h>

void diffuse(size_t n, int steps, double *u, double *scratch) {
  int devices = omp_get_num_devices();
  double *now = u, *next = scratch;
  next[0] = now[0];
  next[n - 1] = now[n - 1];
  for (int step = 0; step < steps; step++) {
    for (int d = 0; d < devices; d++) {
      size_t lo = 1 + (n - 2) * d / devices, hi = 1 + (n - 2) * (d + 1) / devices;
      // expect-below: excess-transfer
#pragma omp target teams distribute parallel for device(d) map(to : now[lo - 1 : hi - lo + 2])     \
    map(from : next[lo : hi - lo])
      for (size_t i = lo; i < hi; i++)
        next[i] = (now[i - 1] + 2 * now[i] + now[i + 1]) / 4;
    }
    double *old = now;
    now = next;
    next = old;
  }
  if (now != u)
    memcpy(u, now, n * sizeof *u);
}
