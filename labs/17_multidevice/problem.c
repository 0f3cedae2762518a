#include "multidevice.h"
#include "offlab/lab.h"
#include <float.h>
#include <string.h>

enum { U, SCRATCH };
enum { HALO_BYTES_PER_STEP = 1024 }; // room for many devices, and for halos that go by the host

static void describe(OfflabCase *c) {
  c->arrays[U] = (OfflabArray){"u", OFFLAB_F64, OFFLAB_INOUT, c->size.n};
  c->arrays[SCRATCH] = (OfflabArray){"scratch", OFFLAB_F64, OFFLAB_SCRATCH, c->size.n};
}

static void generate(OfflabCase *c) {
  offlab_fill(c, U, 1, 2);
}

static void reference(OfflabCase *c) {
  const size_t n = c->size.n;
  double *now = c->arrays[U].data, *next = c->arrays[SCRATCH].data;
  next[0] = now[0];
  next[n - 1] = now[n - 1];
  for (size_t step = 0; step < c->size.m; step++) {
#pragma omp parallel for simd firstprivate(now, next)
    for (size_t i = 1; i < n - 1; i++)
      next[i] = (now[i - 1] + 2 * now[i] + now[i + 1]) / 4;
    double *old = now;
    now = next;
    next = old;
  }
  if (now != c->arrays[U].data)
    memcpy(c->arrays[U].data, now, n * sizeof *now);
}

static void expect(OfflabCase *c) {
  size_t n = c->size.n, steps = c->size.m, rod = n * sizeof(double);
  // A mean never magnifies an error, so each step adds only its own roundings.
  c->arrays[U].relative = 4.0 * (double)steps * DBL_EPSILON;
  c->budget =
      (OfflabBudget){.to_device = rod, .from_device = rod, .spare = HALO_BYTES_PER_STEP * steps};
  c->bytes = 2.0 * (double)rod * (double)steps;
  c->flops = 4.0 * (double)n * (double)steps;
}

void offlab_call(OfflabCase *c) {
  diffuse(c->size.n, (int)c->size.m, c->arrays[U].data, c->arrays[SCRATCH].data);
}

const OfflabLab offlab_lab = {
    .size_names = {"n", "steps"},
    .sizes = {{OFFLAB_SMALL, 3, 1},
              {OFFLAB_SMALL, 5, 2},
              {OFFLAB_SMALL, 10, 0},
              {OFFLAB_SMALL, 10, 3},
              {OFFLAB_SMALL, 257, 6},
              {OFFLAB_SPREAD, 12007, 5},
              {OFFLAB_LARGE, 524309, 15},
              {OFFLAB_LARGE, 262147, 1, .second_look = true},
              {OFFLAB_GPU, 1 << 24, 40},
              {OFFLAB_BENCH, 1 << 27, 20}},
    .requires = OFFLAB_EVERY_DEVICE,
    .describe = describe,
    .generate = generate,
    .reference = reference,
    .expect = expect,
};
