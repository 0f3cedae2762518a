#include "nbody.h"
#include "offlab/lab.h"
#include <float.h>
#include <math.h>

enum { X, Y, Z, MASS, AX, AY, AZ, EPS2 };

static void describe(OfflabCase *c) {
  static const char *const names[] = {"x", "y", "z", "mass", "ax", "ay", "az"};
  for (int i = X; i <= AZ; i++)
    c->arrays[i] = (OfflabArray){names[i], OFFLAB_F32, i < AX ? OFFLAB_IN : OFFLAB_OUT, c->size.n};
  c->arrays[EPS2] = (OfflabArray){"eps2", OFFLAB_F32, OFFLAB_ARGUMENT, 1};
}

// Variant 1 has a long softening length. With it, even two distant bodies show a stale value.
static void generate(OfflabCase *c) {
  double eps2 = c->size.variant ? 0.1 : 1e-3;
  for (int i = X; i <= Z; i++)
    offlab_fill(c, i, 0, 1);
  offlab_fill(c, MASS, 0.5, 1);
  offlab_fill(c, EPS2, 0.7 * eps2, 1.4 * eps2);
}

static void reference(OfflabCase *c) {
  const float *x = c->arrays[X].data, *y = c->arrays[Y].data, *z = c->arrays[Z].data;
  const float *mass = c->arrays[MASS].data, eps2 = *(float *)c->arrays[EPS2].data;
  size_t n = c->size.n;
#pragma omp parallel for firstprivate(x, y, z, mass, eps2, n)
  for (size_t i = 0; i < n; i++) {
    float ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : ax, ay, az)
    for (size_t j = 0; j < n; j++) {
      float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
      float squared = dx * dx + dy * dy + dz * dz + eps2;
      float scale = mass[j] / (squared * sqrtf(squared));
      ax += scale * dx;
      ay += scale * dy;
      az += scale * dz;
    }
    ((float *)c->arrays[AX].data)[i] = ax;
    ((float *)c->arrays[AY].data)[i] = ay;
    ((float *)c->arrays[AZ].data)[i] = az;
  }
}

static void expect(OfflabCase *c) {
  double n = (double)c->size.n;
  // A term is at most 1 / |d|^2, whose mean over the unit cube is below 8 from any point in it. A
  // close neighbour adds up to 0.4 / eps2.
  double magnitude = 8 * n + 1 / *(float *)c->arrays[EPS2].data;
  // Each term may also carry an approximate reciprocal square root, cubed.
  for (int i = AX; i <= AZ; i++)
    c->arrays[i].absolute =
        offlab_sum_tolerance(OFFLAB_F32, c->size.n, magnitude) + 16 * FLT_EPSILON * magnitude;
  size_t array = c->size.n * sizeof(float);
  c->budget = (OfflabBudget){.to_device = 4 * array, .from_device = 3 * array, .copies = 100};
  c->bytes = 7.0 * (double)array;
  c->flops = 20 * n * n; // the usual count for one interaction
}

void offlab_call(OfflabCase *c) {
  const OfflabArray *a = c->arrays;
  nbody_set_softening(*(float *)a[EPS2].data);
  nbody((int)c->size.n, a[X].data, a[Y].data, a[Z].data, a[MASS].data, a[AX].data, a[AY].data,
        a[AZ].data);
}

const OfflabLab offlab_lab = {
    .size_names = {"n"},
    .sizes = {{OFFLAB_SMALL, 0},
              {OFFLAB_SMALL, 1},
              {OFFLAB_SMALL, 2, .variant = 1},
              {OFFLAB_SMALL, 7},
              {OFFLAB_SMALL, 33, .variant = 1},
              {OFFLAB_SPREAD, 521},
              {OFFLAB_LARGE, 3001},
              {OFFLAB_GPU, 32768},
              {OFFLAB_BENCH, 65536}},
    .requires = OFFLAB_PRIVATE,
    .single_precision = true,
    .describe = describe,
    .generate = generate,
    .reference = reference,
    .expect = expect,
};
