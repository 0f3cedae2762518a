#include "offlab/lab.h"
#include "transpose.h"

enum { IN, OUT };
enum { BLOCK = 16 };

static void describe(OfflabCase *c) {
  size_t rows = c->size.n, cols = c->size.m;
  c->arrays[IN] = (OfflabArray){"in", OFFLAB_F64, OFFLAB_IN, rows * cols, cols};
  c->arrays[OUT] = (OfflabArray){"out", OFFLAB_F64, OFFLAB_OUT, rows * cols, rows};
}

static void generate(OfflabCase *c) {
  offlab_fill_signed(c, IN, 0.5, 1);
}

// In blocks, so that a CPU uses the whole of each cache line that it fetches.
static void reference(OfflabCase *c) {
  const size_t rows = c->size.n, cols = c->size.m;
  const double *in = c->arrays[IN].data;
  double *out = c->arrays[OUT].data;
#pragma omp parallel for collapse(2) firstprivate(rows, cols, in, out)
  for (size_t left = 0; left < cols; left += BLOCK)
    for (size_t top = 0; top < rows; top += BLOCK)
      for (size_t j = left; j < left + BLOCK && j < cols; j++)
        for (size_t i = top; i < top + BLOCK && i < rows; i++)
          out[j * rows + i] = in[i * cols + j];
}

// Nothing is rounded, so there is no tolerance.
static void expect(OfflabCase *c) {
  size_t matrix = c->arrays[IN].count * sizeof(double);
  c->budget = (OfflabBudget){.to_device = matrix, .from_device = matrix, .copies = 100};
  c->bytes = 2.0 * (double)matrix;
}

void offlab_call(OfflabCase *c) {
  transpose((int)c->size.n, (int)c->size.m, c->arrays[IN].data, c->arrays[OUT].data);
}

const OfflabLab offlab_lab = {
    .size_names = {"rows", "cols"},
    .dimensions = 2,
    .sizes = {{OFFLAB_SMALL, 1, 1},
              {OFFLAB_SMALL, 1, 7},
              {OFFLAB_SMALL, 5, 1},
              {OFFLAB_SMALL, 2, 3},
              {OFFLAB_SMALL, 32, 32},
              {OFFLAB_SMALL, 67, 33},
              {OFFLAB_SPREAD, 113, 173},
              {OFFLAB_LARGE, 509, 769, .second_look = true},
              {OFFLAB_GPU, 4096, 8192},
              {OFFLAB_BENCH, 8192, 16384}},
    .describe = describe,
    .generate = generate,
    .reference = reference,
    .expect = expect,
};
