// No exchange at all: each device gets a halo as wide as the number of steps, and computes the
// overlap again. One host thread drives each device.
#include "multidevice.h"

#include <omp.h>

static void step_slice(size_t cells, const double *now, double *next) {
#pragma omp target teams distribute parallel for is_device_ptr(now, next)
  for (size_t i = 0; i < cells; i++)
    next[i] = i == 0 || i == cells - 1 ? now[i] : (now[i - 1] + 2 * now[i] + now[i + 1]) / 4;
}

void diffuse(size_t n, int steps, double *u, double *scratch) {
  (void)scratch;
  int devices = omp_get_num_devices(), host = omp_get_initial_device();
  size_t halo = (size_t)steps, cell = sizeof *u;
  double *buffers[devices];

  // Every device reads its part of u before any writes its part back.
  for (int d = 0; d < devices; d++) {
    size_t lo = n * d / devices, hi = n * (d + 1) / devices;
    size_t from = lo > halo ? lo - halo : 0, cells = (hi + halo < n ? hi + halo : n) - from;
    buffers[d] = omp_target_alloc((2 * cells + 1) * cell, d);
    omp_target_memcpy(buffers[d], u, cells * cell, 0, from * cell, d, host);
  }

#pragma omp parallel for num_threads(devices)
  for (int d = 0; d < devices; d++) {
    size_t lo = n * d / devices, hi = n * (d + 1) / devices;
    size_t from = lo > halo ? lo - halo : 0, cells = (hi + halo < n ? hi + halo : n) - from;
    int usual = omp_get_default_device();
    omp_set_default_device(d);
    for (int step = 0; step < steps; step++)
      step_slice(cells, buffers[d] + step % 2 * cells, buffers[d] + (step + 1) % 2 * cells);
    omp_set_default_device(usual);
    if (hi > lo)
      omp_target_memcpy(u, buffers[d], (hi - lo) * cell, lo * cell,
                        (steps % 2 * cells + lo - from) * cell, host, d);
    omp_target_free(buffers[d], d);
  }
}
