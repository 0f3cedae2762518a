#include "offlab/lab.h"
#include "saxpy.h"
#include <float.h>

enum { A, X, Y };

static void describe(OfflabCase *c) {
  c->arrays[A] = (OfflabArray){"a", OFFLAB_F32, OFFLAB_ARGUMENT, 1};
  c->arrays[X] = (OfflabArray){"x", OFFLAB_F32, OFFLAB_IN, c->size.n};
  c->arrays[Y] = (OfflabArray){"y", OFFLAB_F32, OFFLAB_INOUT, c->size.n};
}

static void generate(OfflabCase *c) {
  offlab_fill_signed(c, A, 1.25, 2);
  offlab_fill_signed(c, X, 0.5, 1);
  offlab_fill_signed(c, Y, 0.5, 1);
}

static void reference(OfflabCase *c) {
  const float a = *(float *)c->arrays[A].data, *x = c->arrays[X].data;
  float *y = c->arrays[Y].data;
#pragma omp parallel for simd firstprivate(a, x, y)
  for (size_t i = 0; i < c->size.n; i++)
    y[i] = a * x[i] + y[i];
}

static void expect(OfflabCase *c) {
  size_t n = c->size.n, array = n * sizeof(float);
  c->arrays[Y].absolute = 4 * FLT_EPSILON; // two roundings of values below 3, fused or not
  // Copying x back as well is a warning here, and an error from `dot` on.
  c->budget = (OfflabBudget){.to_device = 2 * array, .from_device = array, .spare = array};
  c->budget.copies = 1000;
  c->bytes = 3.0 * (double)array;
  c->flops = 2.0 * (double)n;
}

void offlab_call(OfflabCase *c) {
  saxpy(c->size.n, *(float *)c->arrays[A].data, c->arrays[X].data, c->arrays[Y].data);
}

const OfflabLab offlab_lab = {
    .size_names = {"n"},
    .sizes = {{OFFLAB_SMALL, 0},
              {OFFLAB_SMALL, 1},
              {OFFLAB_SMALL, 2},
              {OFFLAB_SMALL, 7},
              {OFFLAB_SMALL, 256},
              {OFFLAB_SMALL, 1031},
              {OFFLAB_SPREAD, 20011},
              {OFFLAB_LARGE, 1048583, .second_look = true},
              {OFFLAB_GPU, 1 << 26},
              {OFFLAB_BENCH, 1 << 28}},
    .single_precision = true,
    .describe = describe,
    .generate = generate,
    .reference = reference,
    .expect = expect,
};
