#include "blur.h"
#include "offlab/lab.h"

enum { IN, OUT };

static void describe(OfflabCase *c) {
  size_t cols = c->size.m, pixels = c->size.n * cols;
  c->arrays[IN] = (OfflabArray){"in", OFFLAB_F32, OFFLAB_IN, pixels, cols};
  c->arrays[OUT] = (OfflabArray){"out", OFFLAB_F32, OFFLAB_OUT, pixels, cols, .picture = true};
}

// A ringed ball over a chequered floor. The grain makes every pixel differ from its neighbours.
static void generate(OfflabCase *c) {
  size_t rows = c->size.n, cols = c->size.m;
  double across = offlab_uniform(c, 0.4, 0.9), down = offlab_uniform(c, 0.3, 0.5);
  float *in = c->arrays[IN].data;
  offlab_fill(c, IN, 0, 0.2);
#pragma omp parallel for
  for (size_t i = 0; i < rows; i++) {
    for (size_t j = 0; j < cols; j++) {
      double x = (double)j / (double)rows - across, y = (double)i / (double)rows - down;
      double ball = (x * x + y * y) * 14, depth = y + down - 0.45, shade = 0.5 - 0.8 * (y + down);
      if (ball < 1)
        shade = (int)(ball * 9) % 2 ? 0.1 : 0.8;
      else if (depth > 0.1)
        shade = ((long)(1e6 + 3 * x / depth) + (long)(2 / depth)) % 2 ? 0.2 : 0.6;
      in[i * cols + j] += (float)shade;
    }
  }
}

static float row_sum(const float *row, size_t left, size_t j, size_t right) {
  return row[left] + 2 * row[j] + row[right];
}

static void reference(OfflabCase *c) {
  size_t rows = c->size.n, cols = c->size.m, last = cols - 1;
#pragma omp parallel for
  for (size_t i = 0; i < rows; i++) {
    const float *row = (float *)c->arrays[IN].data + i * cols;
    const float *above = i > 0 ? row - cols : row, *below = i + 1 < rows ? row + cols : row;
    float *out = (float *)c->arrays[OUT].data + i * cols;
    for (size_t j = 0; j < cols; j++) {
      size_t left = j - (j > 0), right = j + (j < last);
      out[j] = (row_sum(above, left, j, right) + 2 * row_sum(row, left, j, right) +
                row_sum(below, left, j, right)) /
               16;
    }
  }
}

static void expect(OfflabCase *c) {
  size_t pixels = c->arrays[IN].count, picture = pixels * sizeof(float);
  c->arrays[OUT].absolute = offlab_sum_tolerance(OFFLAB_F32, 9, 1);
  c->budget = (OfflabBudget){.to_device = picture, .from_device = picture, .copies = 100};
  c->bytes = 2.0 * (double)picture;
  c->flops = 7.0 * (double)pixels; // as two passes of 1-2-1
}

void offlab_call(OfflabCase *c) {
  blur((int)c->size.n, (int)c->size.m, c->arrays[IN].data, c->arrays[OUT].data);
}

const OfflabLab offlab_lab = {
    .size_names = {"rows", "cols"},
    .dimensions = 2,
    .requires = OFFLAB_PRIVATE,
    .sizes = {{OFFLAB_SMALL, 1, 1},
              {OFFLAB_SMALL, 1, 5},
              {OFFLAB_SMALL, 5, 1},
              {OFFLAB_SMALL, 3, 4},
              {OFFLAB_SMALL, 14, 12},
              {OFFLAB_SMALL, 17, 13},
              // Neither loop alone has enough iterations for both of these strips.
              {OFFLAB_SPREAD, 3, 1511},
              {OFFLAB_SPREAD, 1511, 3},
              {OFFLAB_SPREAD, 67, 89},
              {OFFLAB_LARGE, 1201, 1601},
              {OFFLAB_GPU, 6144, 8192},
              {OFFLAB_BENCH, 16384, 16384}},
    .single_precision = true,
    .describe = describe,
    .generate = generate,
    .reference = reference,
    .expect = expect,
};
