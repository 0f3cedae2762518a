#include "mandelbrot.h"
#include "offlab/lab.h"
#include <math.h>

enum { VIEW, COUNTS };
enum { WHOLE_SET, CLOSE_UP };
enum { LANES = 16 };

static void describe(OfflabCase *c) {
  c->arrays[VIEW] = (OfflabArray){"view", OFFLAB_F64, OFFLAB_ARGUMENT, 3}; // x0, y0 and step
  c->arrays[COUNTS] = (OfflabArray){"counts",  OFFLAB_I32,     OFFLAB_OUT, c->size.n * c->size.m,
                                    c->size.m, .picture = true};
}

// The close-up is of c = i. Single precision cannot tell its rows apart.
static void generate(OfflabCase *c) {
  double *view = c->arrays[VIEW].data, rows = (double)c->size.n, cols = (double)c->size.m;
  bool close = c->size.variant == CLOSE_UP;
  double step = close ? 1e-9 : 2.5 / fmax(rows, cols);
  view[0] = (close ? 0 : -0.75) - step * (cols / 2 - offlab_uniform(c, 0, 1));
  view[1] = (close ? 1 : 0) - step * (rows / 2 - offlab_uniform(c, 0, 1));
  view[2] = step;
}

// Neighbouring pixels run side by side in vector registers until the last of them has escaped.
static void count_lanes(const double *view, size_t i, size_t j, size_t max_iter, double *count) {
  double re[LANES] = {0}, im[LANES] = {0}, c_re[LANES], c_im = view[1] + (double)i * view[2];
  for (size_t l = 0; l < LANES; l++)
    c_re[l] = view[0] + (double)(j + l) * view[2];
  for (size_t k = 0, alive = 1; k < max_iter && alive; k++) {
    alive = 0;
#pragma omp simd reduction(| : alive)
    for (int l = 0; l < LANES; l++) {
      double x = re[l], y = im[l];
      size_t inside = x * x + y * y <= 4;
      re[l] = x * x - y * y + c_re[l];
      im[l] = 2 * x * y + c_im;
      count[l] += inside ? 1 : 0;
      alive |= inside;
    }
  }
}

static void reference(OfflabCase *c) {
  int *counts = c->arrays[COUNTS].data;
  size_t cols = c->size.m;
#pragma omp parallel for schedule(dynamic)
  for (size_t i = 0; i < c->size.n; i++) {
    for (size_t j = 0; j < cols; j += LANES) {
      double count[LANES] = {0};
      count_lanes(c->arrays[VIEW].data, i, j, c->size.k, count);
      for (size_t l = 0; l < LANES && j + l < cols; l++)
        counts[i * cols + j + l] = (int)count[l];
    }
  }
}

static void expect(OfflabCase *c) {
  OfflabArray *counts = &c->arrays[COUNTS];
  // One rounding, fused or not, can change the count of a long orbit at the set's very edge.
  if (c->size.k > 64 || c->size.variant == CLOSE_UP)
    counts->outliers = 3 + counts->count / 2000;
  c->budget = (OfflabBudget){.from_device = counts->count * sizeof(int), .copies = 100};
  c->bytes = (double)c->budget.from_device;
  c->flops = 0;
  for (size_t i = 0; i < counts->count; i++)
    c->flops += 8.0 * ((int *)counts->data)[i];
}

void offlab_call(OfflabCase *c) {
  const double *view = c->arrays[VIEW].data;
  mandelbrot((int)c->size.n, (int)c->size.m, view[0], view[1], view[2], (int)c->size.k,
             c->arrays[COUNTS].data);
}

const OfflabLab offlab_lab = {
    .size_names = {"rows", "cols", "max_iter"},
    .dimensions = 2,
    .sizes = {{OFFLAB_SMALL, 1, 1, 1},
              {OFFLAB_SMALL, 1, 7, 20},
              {OFFLAB_SMALL, 5, 1, 20},
              {OFFLAB_SMALL, 13, 17, 50},
              {OFFLAB_SMALL, 23, 19, 64, CLOSE_UP},
              {OFFLAB_SPREAD, 83, 101, 24},
              {OFFLAB_LARGE, 383, 509, 200},
              {OFFLAB_LARGE, 251, 263, 12, .second_look = true},
              {OFFLAB_GPU, 2048, 2048, 1000},
              {OFFLAB_BENCH, 4096, 4096, 1000}},
    .describe = describe,
    .generate = generate,
    .reference = reference,
    .expect = expect,
};
