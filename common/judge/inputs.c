// Seeded inputs and tolerances, for problem.c. Each number is a hash of its position, so an array
// is the same however many threads fill it.
#include "judge/cases.h"
#include <float.h>
#include <math.h>

static const uint64_t stride = 0x9E3779B97F4A7C15;

// SplitMix64's output function.
uint64_t offlab_mix(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

static double scale(uint64_t bits, double lo, double hi) {
  return lo + (hi - lo) * ((double)(int64_t)(bits >> 11) * 0x1p-53);
}

double offlab_uniform(OfflabCase *c, double lo, double hi) {
  c->random += stride;
  return scale(offlab_mix(c->random), lo, hi);
}

static void store(const OfflabArray *array, size_t i, double value) {
  switch (array->type) {
  case OFFLAB_F32:
    ((float *)array->data)[i] = (float)value;
    break;
  case OFFLAB_F64:
    ((double *)array->data)[i] = value;
    break;
  case OFFLAB_I32:
  case OFFLAB_U32:
    ((uint32_t *)array->data)[i] = (uint32_t)(int64_t)floor(value);
    break;
  case OFFLAB_I64:
    ((int64_t *)array->data)[i] = (int64_t)floor(value);
    break;
  default:
    ((uint8_t *)array->data)[i] = (uint8_t)(int)value;
  }
}

static void fill(OfflabCase *c, int index, double lo, double hi, bool signs) {
  const OfflabArray array = c->arrays[index];
  uint64_t first = c->random + stride;
#pragma omp parallel for if (array.count > OFFLAB_PARALLEL_FROM)
  for (size_t i = 0; i < array.count; i++) {
    uint64_t bits = offlab_mix(first + i * stride);
    store(&array, i, scale(bits, lo, hi) * (1 - 2 * (int)(bits & signs)));
  }
  c->random += array.count * stride;
}

void offlab_fill(OfflabCase *c, int array, double lo, double hi) {
  fill(c, array, lo, hi, false);
}

void offlab_fill_signed(OfflabCase *c, int array, double lo, double hi) {
  fill(c, array, lo, hi, true);
}

// Each addition is off by at most half an epsilon of the running sum, so `terms` epsilons bound the
// gap between any two orders. In a long sum that bound would let a lost term through, and the
// errors mostly cancel: they grow like the square root of `terms`.
double offlab_sum_tolerance(OfflabType type, size_t terms, double magnitude) {
  double epsilon = type == OFFLAB_F32 ? FLT_EPSILON : DBL_EPSILON;
  return epsilon * magnitude * (4 + fmin((double)terms, 8 * sqrt((double)terms)));
}
