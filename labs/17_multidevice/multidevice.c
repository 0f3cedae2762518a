#include "multidevice.h"

#include <omp.h>
#include <string.h>

void diffuse(size_t n, int steps, double *u, double *scratch) {
  // TODO: cut the inner cells into one slice for each of the omp_get_num_devices() devices.
  // TODO: give each device two buffers for its slice, with a halo cell at each end.
  double *now = u, *next = scratch;
  next[0] = now[0];
  next[n - 1] = now[n - 1];

  for (int step = 0; step < steps; step++) {
    // TODO: let every device step its own slice, and then exchange the halo cells.
    for (size_t i = 1; i < n - 1; i++)
      next[i] = (now[i - 1] + 2 * now[i] + now[i + 1]) / 4;
    double *old = now;
    now = next;
    next = old;
  }

  // TODO: bring the slices back, and free the buffers.
  if (now != u)
    memcpy(u, now, n * sizeof *u);
}
