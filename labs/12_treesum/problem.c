#include "offlab/lab.h"
#include "treesum.h"

enum { X, SUM };

static void describe(OfflabCase *c) {
  c->arrays[X] = (OfflabArray){"x", OFFLAB_F64, OFFLAB_IN, c->size.n};
  c->arrays[SUM] = (OfflabArray){"the returned sum", OFFLAB_F64, OFFLAB_RETURNED, 1};
}

static void generate(OfflabCase *c) {
  offlab_fill_signed(c, X, 0.5, 1);
}

static void reference(OfflabCase *c) {
  const double *x = c->arrays[X].data;
  double sum = 0;
#pragma omp parallel for simd firstprivate(x) reduction(+ : sum)
  for (size_t i = 0; i < c->size.n; i++)
    sum += x[i];
  *(double *)c->arrays[SUM].data = sum;
}

static void expect(OfflabCase *c) {
  size_t n = c->size.n;
  c->arrays[SUM].absolute = offlab_sum_tolerance(OFFLAB_F64, n, (double)n);
  c->budget = (OfflabBudget){n * sizeof(double), sizeof(double), .copies = 100};
  c->bytes = (double)(n * sizeof(double));
  c->flops = (double)n;
}

void offlab_call(OfflabCase *c) {
  *(double *)c->arrays[SUM].data = treesum(c->size.n, c->arrays[X].data);
}

const OfflabLab offlab_lab = {
    .size_names = {"n"},
    .sizes = {{OFFLAB_SMALL, 0},
              {OFFLAB_SMALL, 1},
              {OFFLAB_SMALL, 7},
              {OFFLAB_SMALL, 256},
              {OFFLAB_SMALL, 1031},
              {OFFLAB_SPREAD, 100003}, // more than one team's worth, even in chunks of 65536
              {OFFLAB_LARGE, 400009},
              {OFFLAB_GPU, 1 << 26},
              {OFFLAB_BENCH, 1 << 28}},
    .forbids = OFFLAB_REDUCTIONS | OFFLAB_ATOMICS,
    .describe = describe,
    .generate = generate,
    .reference = reference,
    .expect = expect,
};
