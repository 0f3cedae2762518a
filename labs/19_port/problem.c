#include "offlab/lab.h"
#include "port.h"

enum { POWER, WINDOW }; // the parts
enum { A, V, W, NORM }; // the arrays of `power`
enum { IN, OUT };       // and of `window`

static void describe(OfflabCase *c) {
  size_t n = c->size.n;
  if (c->size.part == WINDOW) {
    c->arrays[IN] = (OfflabArray){"in", OFFLAB_F32, OFFLAB_IN, n};
    c->arrays[OUT] = (OfflabArray){"out", OFFLAB_F32, OFFLAB_OUT, n};
    return;
  }
  c->arrays[A] = (OfflabArray){"a", OFFLAB_F64, OFFLAB_IN, n * n, n};
  c->arrays[V] = (OfflabArray){"v", OFFLAB_F64, OFFLAB_INOUT, n};
  c->arrays[W] = (OfflabArray){"w", OFFLAB_F64, OFFLAB_SCRATCH, n};
  c->arrays[NORM] = (OfflabArray){"the returned norm", OFFLAB_F64, OFFLAB_RETURNED, 1};
}

static void generate(OfflabCase *c) {
  if (c->size.part == WINDOW) {
    offlab_fill_signed(c, IN, 0.5, 1);
    return;
  }
  offlab_fill(c, A, 0.1, 1);
  offlab_fill(c, V, 0.1, 1);
}

static double serial_power(size_t n, size_t steps, const double *a, double *v, double *w) {
  double norm = 0;
  for (size_t step = 0; step < steps; step++) {
    norm = 0;
#pragma omp parallel for reduction(+ : norm)
    for (size_t i = 0; i < n; i++) {
      double sum = 0;
#pragma omp simd reduction(+ : sum)
      for (size_t j = 0; j < n; j++)
        sum += a[i * n + j] * v[j];
      norm += w[i] = sum;
    }
    for (size_t i = 0; i < n; i++)
      v[i] = w[i] / norm;
  }
  return norm;
}

static void serial_window(size_t n, const float *in, float *out) {
#pragma omp parallel for
  for (size_t i = 0; i < n; i++) {
    float sum = 0;
    for (size_t j = i > RADIUS ? i - RADIUS : 0; j <= i + RADIUS && j < n; j++)
      sum += in[j];
    out[i] = sum;
  }
}

static void reference(OfflabCase *c) {
  OfflabArray *arrays = c->arrays;
  if (c->size.part == WINDOW)
    serial_window(c->size.n, arrays[IN].data, arrays[OUT].data);
  else
    *(double *)arrays[NORM].data =
        serial_power(c->size.n, c->size.m, arrays[A].data, arrays[V].data, arrays[W].data);
}

// Each budget is what the original moves.
static void expect(OfflabCase *c) {
  size_t n = c->size.n, steps = c->size.m, terms = 2 * RADIUS + 1;
  if (c->size.part == WINDOW) {
    c->arrays[OUT].absolute = offlab_sum_tolerance(OFFLAB_F32, terms, (double)terms);
    c->budget = (OfflabBudget){n * sizeof(float), n * sizeof(float), .copies = 100};
    c->bytes = 2.0 * (double)(n * sizeof(float));
    c->flops = (double)(n * terms);
    return;
  }
  // Two sums of positive terms in each step.
  c->arrays[V].relative = c->arrays[NORM].relative =
      2.0 * (double)steps * offlab_sum_tolerance(OFFLAB_F64, n, 1);
  c->budget = (OfflabBudget){(n * n + n) * sizeof(double), n * sizeof(double)};
  c->bytes = (double)(steps * n * n * sizeof(double));
  c->flops = 2.0 * (double)(steps * n * n);
}

void offlab_call(OfflabCase *c) {
  OfflabArray *arrays = c->arrays;
  if (c->size.part == WINDOW)
    window((int)c->size.n, arrays[IN].data, arrays[OUT].data);
  else
    *(double *)arrays[NORM].data =
        power((int)c->size.n, (int)c->size.m, arrays[A].data, arrays[V].data, arrays[W].data);
}

const OfflabLab offlab_lab = {
    .size_names = {"n", "steps"},
    .parts = {"power", "window"},
    .sizes = {{OFFLAB_SMALL, 1, 1},
              {OFFLAB_SMALL, 2, 2},
              {OFFLAB_SMALL, 13, 3},
              {OFFLAB_SPREAD, 113, 2},
              {OFFLAB_LARGE, 181, 48}, // enough steps for a vector that travels in each to show
              {OFFLAB_LARGE, 521, 1, .second_look = true},
              {OFFLAB_GPU, 4096, 40},
              {OFFLAB_BENCH, 16384, 20},
              {OFFLAB_SMALL, 1, 1, .part = WINDOW},
              {OFFLAB_SMALL, 7, 1, .part = WINDOW},
              {OFFLAB_SMALL, 128, 1, .part = WINDOW},
              {OFFLAB_SMALL, 131, 1, .part = WINDOW},
              {OFFLAB_SPREAD, 5003, 1, .part = WINDOW},
              {OFFLAB_LARGE, 100003, 1, .part = WINDOW, .second_look = true}},
    .describe = describe,
    .generate = generate,
    .reference = reference,
    .expect = expect,
};
