#include "dot.h"
#include "offlab/lab.h"

enum { X, Y, RESULT };

static void describe(OfflabCase *c) {
  c->arrays[X] = (OfflabArray){"x", OFFLAB_F64, OFFLAB_IN, c->size.n};
  c->arrays[Y] = (OfflabArray){"y", OFFLAB_F64, OFFLAB_IN, c->size.n};
  c->arrays[RESULT] = (OfflabArray){"the dot product", OFFLAB_F64, OFFLAB_RETURNED, 1};
}

// Every product is between 0.25 and 1 in size, so losing any one of them shows.
static void generate(OfflabCase *c) {
  offlab_fill_signed(c, X, 0.5, 1);
  offlab_fill_signed(c, Y, 0.5, 1);
}

static void reference(OfflabCase *c) {
  const double *x = c->arrays[X].data, *y = c->arrays[Y].data;
  double sum = 0;
#pragma omp parallel for simd reduction(+ : sum) firstprivate(x, y)
  for (size_t i = 0; i < c->size.n; i++)
    sum += x[i] * y[i];
  *(double *)c->arrays[RESULT].data = sum;
}

static void expect(OfflabCase *c) {
  size_t n = c->size.n;
  c->arrays[RESULT].absolute = offlab_sum_tolerance(OFFLAB_F64, n, (double)n);
  c->budget = (OfflabBudget){.to_device = 2 * n * sizeof(double), .from_device = sizeof(double)};
  c->budget.spare = 2 << 20; // for a partial sum from each of a GPU's threads
  c->budget.copies = 1000;
  c->bytes = (double)c->budget.to_device;
  c->flops = 2.0 * (double)n;
}

void offlab_call(OfflabCase *c) {
  *(double *)c->arrays[RESULT].data = dot(c->size.n, c->arrays[X].data, c->arrays[Y].data);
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
              {OFFLAB_GPU, 1 << 25},
              {OFFLAB_BENCH, 1 << 27}},
    .describe = describe,
    .generate = generate,
    .reference = reference,
    .expect = expect,
};
