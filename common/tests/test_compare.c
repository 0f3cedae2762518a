// Tolerances, and how a mismatch is described.
#include "expect.h"
#include "judge/compare.h"
#include <math.h>

static void describe(OfflabCase *c) {
  c->arrays[0] = (OfflabArray){"x", OFFLAB_F64, OFFLAB_IN, c->size.n * c->size.m};
  c->arrays[1] = (OfflabArray){"y", OFFLAB_F64, OFFLAB_OUT, c->size.n * c->size.m, c->size.m};
}

static void generate(OfflabCase *c) {
  offlab_fill_signed(c, 0, 0.25, 1);
}

static void reference(OfflabCase *c) {
  memcpy(c->arrays[1].data, c->arrays[0].data, offlab_array_bytes(&c->arrays[0]));
}

static void expect(OfflabCase *c) {
  c->arrays[1].absolute = 1e-9;
}

static const OfflabLab copying = {.size_names = {"rows", "cols"},
                                  .describe = describe,
                                  .generate = generate,
                                  .reference = reference,
                                  .expect = expect};

static OfflabCase solved_case(size_t rows, size_t cols, uint64_t seed) {
  OfflabCase c = offlab_case_new(&copying, (OfflabSize){OFFLAB_SMALL, rows, cols});
  offlab_case_generate(&copying, &c, seed);
  offlab_case_solve(&copying, &c, 1);
  return c;
}

// Adds up `workers` interleaved partial sums, as a parallel reduction might.
static double sum_by(const double *x, size_t n, size_t workers) {
  double total = 0;
  for (size_t w = 0; w < workers; w++) {
    double part = 0;
    for (size_t i = w; i < n; i += workers)
      part += x[i];
    total += part;
  }
  return total;
}

static void any_order_passes_and_a_lost_term_or_a_float_does_not(void) {
  for (uint64_t seed = 1; seed <= 300; seed++) {
    size_t n = 1 + offlab_mix(seed) % (seed % 50 ? 2000 : 1000000);
    OfflabCase c = solved_case(1, n, seed);
    double *x = c.arrays[0].data, magnitude = 0;
    float single = 0;
    for (size_t i = 0; i < n; i++) {
      x[i] = seed % 2 ? fabs(x[i]) : x[i];
      magnitude += fabs(x[i]);
      single += (float)x[i];
    }
    double serial = sum_by(x, n, 1), allowed = offlab_sum_tolerance(OFFLAB_F64, n, magnitude);
    EXPECT(fabs(sum_by(x, n, 1 + offlab_mix(~seed) % 500) - serial) <= allowed);
    EXPECT(fabs(sum_by(x, n - 1, 1) - serial) > allowed);
    EXPECT(fabs(single - serial) > allowed);
    offlab_case_free(&c);
  }
}

// Sets elements first .. end-1 of one array of a 5 by 6 result, and returns the mismatch.
static OfflabFinding spoil(int array, size_t first, size_t end, size_t stride,
                           const double *value) {
  OfflabCase solved = solved_case(5, 6, 7), actual = solved_case(5, 6, 7);
  OfflabCase before = offlab_case_new(&copying, solved.size);
  offlab_case_generate(&copying, &before, 7);
  for (size_t i = first; i < end; i += stride)
    ((double *)actual.arrays[array].data)[i] =
        value ? *value : offlab_element(&before.arrays[array], i);
  OfflabFinding f = {0};
  EXPECT(offlab_compare(&copying, &solved, &actual, 7, &f) == (first == end));
  return f;
}

static void a_mismatch_shows_its_pattern(void) {
  const double nine = 9, not_a_number = NAN;
  EXPECT(!spoil(1, 0, 0, 1, &nine).code[0]);
  EXPECT_IN(spoil(1, 0, 30, 1, &nine).detail, "30 of 30 elements, all of them");
  EXPECT_IN(spoil(1, 21, 30, 1, &nine).detail, "only the tail");
  EXPECT_IN(spoil(1, 0, 30, 6, &nine).detail, "only the border");
  EXPECT_IN(spoil(1, 8, 9, 1, &nine).detail, "y[row 1, col 2]: expected ");
  EXPECT_IN(spoil(1, 8, 9, 1, &nine).message, "rows = 5, cols = 6");
  EXPECT_IN(spoil(1, 8, 9, 1, &not_a_number).detail, "got nan");
  EXPECT_IN(spoil(1, 3, 9, 1, NULL).detail, "never written");
  EXPECT_IN(spoil(1, 3, 9, 1, NULL).detail, "unchanged");
  EXPECT_IN(spoil(0, 3, 4, 1, &nine).message, "the input x was changed");
}

static void inputs_follow_the_seed_alone(void) {
  OfflabCase a = solved_case(3, 9, 1), b = solved_case(3, 9, 1), other = solved_case(3, 9, 2);
  for (size_t i = 0; i < 27; i++) {
    EXPECT(offlab_element(&a.arrays[0], i) == offlab_element(&b.arrays[0], i));
    EXPECT(offlab_element(&a.arrays[0], i) != offlab_element(&other.arrays[0], i));
  }
}

int main(void) {
  any_order_passes_and_a_lost_term_or_a_float_does_not();
  a_mismatch_shows_its_pattern();
  inputs_follow_the_seed_alone();
  return 0;
}
