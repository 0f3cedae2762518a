#include "matmul.h"
#include "offlab/lab.h"

enum { A, B, C };
enum { ROWS = 32, DEPTH = 32 };

// The sizes are m, n and k, in the header's order.
static void describe(OfflabCase *c) {
  size_t m = c->size.n, n = c->size.m, k = c->size.k;
  c->arrays[A] = (OfflabArray){"a", OFFLAB_F32, OFFLAB_IN, m * k, k};
  c->arrays[B] = (OfflabArray){"b", OFFLAB_F32, OFFLAB_IN, k * n, n};
  c->arrays[C] = (OfflabArray){"c", OFFLAB_F32, OFFLAB_OUT, m * n, n};
}

static void generate(OfflabCase *c) {
  offlab_fill_signed(c, A, 0.5, 1);
  offlab_fill_signed(c, B, 0.5, 1);
}

// Adds `depth` rows of b, weighted by a, to one row of c. Four at a time saves loads and stores.
static void add_rows(size_t n, size_t depth, const float *a, const float *b, float *restrict row) {
  size_t p = 0;
  for (; p + 4 <= depth; p += 4, b += 4 * n)
    for (size_t j = 0; j < n; j++)
      row[j] = row[j] + a[p] * b[j] + a[p + 1] * b[n + j] + a[p + 2] * b[2 * n + j] +
               a[p + 3] * b[3 * n + j];
  for (; p < depth; p++, b += n)
    for (size_t j = 0; j < n; j++)
      row[j] += a[p] * b[j];
}

// A band of b stays in the cache while a band of rows uses it.
static void reference(OfflabCase *c) {
  const size_t m = c->size.n, n = c->size.m, k = c->size.k;
  const float *a = c->arrays[A].data, *b = c->arrays[B].data;
  float *product = c->arrays[C].data;
#pragma omp parallel for
  for (size_t top = 0; top < m; top += ROWS) {
    size_t bottom = top + ROWS < m ? top + ROWS : m;
    for (size_t e = top * n; e < bottom * n; e++)
      product[e] = 0;
    for (size_t p = 0; p < k; p += DEPTH)
      for (size_t i = top; i < bottom; i++)
        add_rows(n, k - p < DEPTH ? k - p : DEPTH, a + i * k + p, b + p * n, product + i * n);
  }
}

static void expect(OfflabCase *c) {
  size_t k = c->size.k, inputs = (c->arrays[A].count + c->arrays[B].count) * sizeof(float);
  size_t output = c->arrays[C].count * sizeof(float);
  // A term is 0.5625 on average, and a lost one is at least 0.25.
  c->arrays[C].absolute = offlab_sum_tolerance(OFFLAB_F32, k, 0.5625 * (double)k);
  c->budget = (OfflabBudget){.to_device = inputs, .from_device = output, .copies = 100};
  c->bytes = (double)(inputs + output);
  c->flops = 2.0 * (double)c->arrays[C].count * (double)k;
}

void offlab_call(OfflabCase *c) {
  matmul((int)c->size.n, (int)c->size.m, (int)c->size.k, c->arrays[A].data, c->arrays[B].data,
         c->arrays[C].data);
}

const OfflabLab offlab_lab = {
    .size_names = {"m", "n", "k"},
    .dimensions = 3,
    .sizes = {{OFFLAB_SMALL, 1, 1, 1},
              {OFFLAB_SMALL, 2, 3, 5},
              {OFFLAB_SMALL, 7, 1, 3},
              {OFFLAB_SMALL, 3, 67, 2},
              {OFFLAB_SMALL, 9, 11, 67},
              {OFFLAB_SPREAD, 389, 47, 7},
              {OFFLAB_LARGE, 256, 256, 128},
              {OFFLAB_LARGE, 131, 133, 35},
              {OFFLAB_GPU, 2048, 2048, 2048},
              {OFFLAB_BENCH, 4096, 4096, 4096}},
    .single_precision = true,
    .describe = describe,
    .generate = generate,
    .reference = reference,
    .expect = expect,
};
