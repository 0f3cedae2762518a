#include "offlab/lab.h"
#include "pipeline.h"
#include <float.h>

enum { IN, OUT };
enum { LANES = 64 };

static void describe(OfflabCase *c) {
  c->arrays[IN] = (OfflabArray){"in", OFFLAB_F32, OFFLAB_IN, c->size.n, .pinned = true};
  c->arrays[OUT] = (OfflabArray){"out", OFFLAB_F32, OFFLAB_OUT, c->size.n, .pinned = true};
}

static void generate(OfflabCase *c) {
  offlab_fill(c, IN, 0.25, 1);
}

// Each round waits for the one before, so a CPU needs many elements under way at once.
static void reference(OfflabCase *c) {
  const size_t n = c->size.n, rounds = c->size.k;
  const float *in = c->arrays[IN].data;
  float *out = c->arrays[OUT].data;
#pragma omp parallel for firstprivate(n, rounds, in, out)
  for (size_t first = 0; first < n; first += LANES) {
    size_t count = n - first < LANES ? n - first : LANES;
    float value[LANES] = {0};
    for (size_t l = 0; l < count; l++)
      value[l] = in[first + l];
    for (size_t r = 0; r < rounds; r++)
      for (size_t l = 0; l < LANES; l++)
        value[l] = pipeline_work(value[l], 1);
    for (size_t l = 0; l < count; l++)
      out[first + l] = value[l];
  }
}

static void expect(OfflabCase *c) {
  size_t n = c->size.n, chunk = c->size.m, rounds = c->size.k, array = n * sizeof(float);
  c->arrays[OUT].relative = 2.0 * (double)rounds * FLT_EPSILON; // each round, fused or not
  c->budget = (OfflabBudget){.to_device = array, .from_device = array};
  c->budget.device_memory = PIPELINE_MAX_CHUNKS * chunk * sizeof(float);
  c->bytes = 2.0 * (double)array;
  c->flops = 3.0 * (double)n * (double)rounds;
}

void offlab_call(OfflabCase *c) {
  pipeline(c->size.n, c->size.m, (int)c->size.k, c->arrays[IN].data, c->arrays[OUT].data);
}

const OfflabLab offlab_lab = {
    .size_names = {"n", "chunk", "rounds"},
    .sizes = {{OFFLAB_SMALL, 0, 4, 1},
              {OFFLAB_SMALL, 1, 1, 1},
              {OFFLAB_SMALL, 5, 8, 2},
              {OFFLAB_SMALL, 11, 1, 1},
              {OFFLAB_SMALL, 64, 16, 0},
              {OFFLAB_SMALL, 1031, 100, 3},
              {OFFLAB_SPREAD, 20011, 1700, 2},
              {OFFLAB_LARGE, 524309, 32768, 24},
              {OFFLAB_LARGE, 262147, 28000, 1, .second_look = true},
              // With 8 pieces, the plain answer's ratio lies well inside a band of speed marks.
              {OFFLAB_GPU, 1 << 24, 1 << 21, 256},
              {OFFLAB_BENCH, 1 << 26, 1 << 22, 256}},
    .requires = OFFLAB_OVERLAP,
    .single_precision = true,
    .describe = describe,
    .generate = generate,
    .reference = reference,
    .expect = expect,
};
