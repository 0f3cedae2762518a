// No maps of the arrays at all: device pointers and explicit copies.
#include "dot.h"
#include <omp.h>

static double *device_copy(const double *host, size_t n) {
  int device = omp_get_default_device();
  double *copy = omp_target_alloc(n * sizeof *copy, device);
  omp_target_memcpy(copy, host, n * sizeof *copy, 0, 0, device, omp_get_initial_device());
  return copy;
}

double dot(size_t n, const double *x, const double *y) {
  if (n == 0)
    return 0;
  double *dx = device_copy(x, n), *dy = device_copy(y, n), sum = 0;
#pragma omp target teams distribute parallel for is_device_ptr(dx, dy) reduction(+ : sum)
  for (size_t i = 0; i < n; i++)
    sum += dx[i] * dy[i];
  omp_target_free(dx, omp_get_default_device());
  omp_target_free(dy, omp_get_default_device());
  return sum;
}
