#include "interop.h"
#include "offlab/lab.h"
#include <math.h>

enum { X, W1, BIAS, W2, HIDDEN, Y, LIBRARY_WORK };
enum { ROWS = 32 };

static void describe(OfflabCase *c) {
  size_t batch = c->size.n, features = c->size.m, neurons = c->size.k;
  c->arrays[X] = (OfflabArray){"x", OFFLAB_F32, OFFLAB_IN, batch * features, features};
  c->arrays[W1] = (OfflabArray){"w1", OFFLAB_F32, OFFLAB_IN, features * neurons, neurons};
  c->arrays[BIAS] = (OfflabArray){"bias", OFFLAB_F32, OFFLAB_IN, neurons};
  c->arrays[W2] = (OfflabArray){"w2", OFFLAB_F32, OFFLAB_IN, neurons * features, features};
  c->arrays[HIDDEN] = (OfflabArray){"hidden", OFFLAB_F32, OFFLAB_SCRATCH, batch * neurons, neurons};
  c->arrays[Y] = (OfflabArray){"y", OFFLAB_F32, OFFLAB_OUT, batch * features, features};
  c->arrays[LIBRARY_WORK] =
      (OfflabArray){"library work", OFFLAB_I64, OFFLAB_RETURNED, 1, .unchecked = true};
}

// Every input is 1 or 2 with a sign. Then `hidden` fits in TF32's 11 bits and `y` in a float's 24,
// so the result is exact in any order, with tensor cores or without, and needs no tolerance.
static void generate(OfflabCase *c) {
  for (int array = X; array <= W2; array++) {
    float *values = c->arrays[array].data;
    offlab_fill_signed(c, array, 1, 2);
    for (size_t i = 0; i < c->arrays[array].count; i++)
      values[i] = rintf(values[i]);
  }
}

// A row of b stays in the cache while a band of rows uses it.
static void multiply(size_t m, size_t n, size_t k, const float *a, const float *b, float *c) {
#pragma omp parallel for firstprivate(m, n, k, a, b, c)
  for (size_t top = 0; top < m; top += ROWS)
    for (size_t p = 0; p < k; p++)
      for (size_t i = top; i < top + ROWS && i < m; i++)
#pragma omp simd
        for (size_t j = 0; j < n; j++)
          c[i * n + j] = (p ? c[i * n + j] : 0) + a[i * k + p] * b[p * n + j];
}

static void reference(OfflabCase *c) {
  size_t batch = c->size.n, features = c->size.m, neurons = c->size.k;
  float *hidden = c->arrays[HIDDEN].data, *bias = c->arrays[BIAS].data;
  multiply(batch, neurons, features, c->arrays[X].data, c->arrays[W1].data, hidden);
  for (size_t i = 0; i < batch; i++)
    for (size_t j = 0; j < neurons; j++)
      hidden[i * neurons + j] = fmaxf(0, hidden[i * neurons + j] + bias[j]);
  multiply(batch, features, neurons, hidden, c->arrays[W2].data, c->arrays[Y].data);
}

static void expect(OfflabCase *c) {
  c->budget = (OfflabBudget){.from_device = c->arrays[Y].count * sizeof(float), .copies = 100};
  for (int array = X; array <= W2; array++)
    c->budget.to_device += c->arrays[array].count * sizeof(float);
  c->bytes = (double)(c->budget.to_device + c->budget.from_device +
                      4 * c->arrays[HIDDEN].count * sizeof(float));
  c->flops = 4.0 * (double)(c->size.n * c->size.m * c->size.k);
}

static const char *accept(const OfflabCase *solved, const OfflabCase *actual) {
  double library_flops = 2.0 * (double)*(int64_t *)actual->arrays[LIBRARY_WORK].data;
  return library_flops < solved->flops
             ? "y has the right values, but blas_sgemm did not do both products"
             : NULL;
}

void offlab_call(OfflabCase *c) {
  size_t before = blas_multiply_adds();
  network((int)c->size.n, (int)c->size.m, (int)c->size.k, c->arrays[X].data, c->arrays[W1].data,
          c->arrays[BIAS].data, c->arrays[W2].data, c->arrays[HIDDEN].data, c->arrays[Y].data);
  *(int64_t *)c->arrays[LIBRARY_WORK].data = (int64_t)(blas_multiply_adds() - before);
}

const OfflabLab offlab_lab = {
    .size_names = {"batch", "features", "neurons"},
    .dimensions = 3,
    .sizes = {{OFFLAB_SMALL, 1, 1, 1},
              {OFFLAB_SMALL, 2, 3, 5},
              {OFFLAB_SMALL, 7, 11, 3},
              {OFFLAB_SMALL, 16, 16, 16},
              {OFFLAB_SPREAD, 113, 5, 127},
              {OFFLAB_LARGE, 389, 67, 509, .second_look = true},
              {OFFLAB_GPU, 2048, 1024, 1024},
              {OFFLAB_BENCH, 4096, 2048, 4096}},
    .single_precision = true,
    .describe = describe,
    .generate = generate,
    .reference = reference,
    .expect = expect,
    .accept = accept,
};
