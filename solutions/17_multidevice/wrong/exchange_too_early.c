// The halos are copied while the kernels that compute them may still be running.
#include "multidevice.h"

#include <omp.h>

// The cells u[first] .. u[first + count - 1]. In each buffer they are at 1 .. count, between halos.
typedef struct {
  size_t first, count;
  double *now, *next;
} Slice;

// omp_target_memcpy counts in bytes; this counts in cells.
static void copy(double *to, size_t to_at, int to_device, double *from, size_t from_at,
                 int from_device, size_t cells) {
  size_t cell = sizeof(double);
  size_t bytes = cells * cell, at = to_at * cell, source = from_at * cell;
  omp_target_memcpy(to, from, bytes, at, source, to_device, from_device); // expect: missing-wait
}

static Slice send_slice(double *u, size_t first, size_t count, int device) {
  int host = omp_get_initial_device();
  size_t bytes = (count + 2) * sizeof(double);
  Slice s = {first, count, omp_target_alloc(bytes, device), omp_target_alloc(bytes, device)};
  copy(s.now, 0, device, u, first - 1, host, count + 2);
  // The ends of the rod are halos that no neighbour fills, so both buffers need them.
  copy(s.next, 0, device, u, first - 1, host, 1);
  copy(s.next, count + 1, device, u, first + count, host, 1);
  return s;
}

static void start_step(Slice *s, int device) {
  double *now = s->now, *next = s->next;
  size_t count = s->count;
#pragma omp target teams distribute parallel for device(device) is_device_ptr(now, next) nowait
  for (size_t i = 1; i <= count; i++)
    next[i] = (now[i - 1] + 2 * now[i] + now[i + 1]) / 4;
  s->now = next;
  s->next = now;
}

static void exchange_halos(const Slice *slices, int devices) {
  for (int d = 0; d + 1 < devices; d++) {
    Slice left = slices[d], right = slices[d + 1];
    copy(right.now, 0, d + 1, left.now, left.count, d, 1);
    copy(left.now, left.count + 1, d, right.now, 1, d + 1, 1);
  }
}

void diffuse(size_t n, int steps, double *u, double *scratch) {
  (void)scratch; // the second buffers exist only on the devices
  size_t inner = n - 2;
  int devices = omp_get_num_devices();
  if ((size_t)devices > inner)
    devices = (int)inner;

  Slice slices[devices];
  for (int d = 0; d < devices; d++) {
    size_t begin = inner * d / devices, end = inner * (d + 1) / devices;
    slices[d] = send_slice(u, 1 + begin, end - begin, d);
  }

  for (int step = 0; step < steps; step++) {
    for (int d = 0; d < devices; d++)
      start_step(&slices[d], d);
    exchange_halos(slices, devices);
#pragma omp taskwait
  }

  for (int d = 0; d < devices; d++) {
    copy(u, slices[d].first, omp_get_initial_device(), slices[d].now, 1, d, slices[d].count);
    omp_target_free(slices[d].now, d);
    omp_target_free(slices[d].next, d);
  }
}
