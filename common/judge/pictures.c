// Saves a lab's 2-D results as grey PGM images: expected, actual, and where they differ.
#include "judge/judge.h"
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static FILE *open_image(const char *dir, const OfflabArray *array, const char *kind) {
  char *path = offlab_format("%s/%s-%s.pgm", dir, array->name, kind);
  FILE *out = fopen(path, "wbe");
  if (!out)
    offlab_die("cannot write %s: %s", path, strerror(errno));
  free(path);
  fprintf(out, "P5\n%zu %zu\n255\n", array->cols, array->count / array->cols);
  return out;
}

// Both images use the expected one's range of values.
static void write_values(FILE *out, const OfflabArray *array, const OfflabArray *expected) {
  double lo = INFINITY, hi = -INFINITY;
  for (size_t i = 0; i < expected->count; i++) {
    lo = fmin(lo, offlab_element(expected, i));
    hi = fmax(hi, offlab_element(expected, i));
  }
  for (size_t i = 0; i < array->count; i++)
    fputc((int)fmin(255, fmax(0, 255 * (offlab_element(array, i) - lo) / (hi - lo))), out);
  fclose(out);
}

static void save(const char *dir, const OfflabArray *expected, const OfflabArray *actual) {
  write_values(open_image(dir, expected, "expected"), expected, expected);
  write_values(open_image(dir, expected, "actual"), actual, expected);
  FILE *out = open_image(dir, expected, "wrong");
  for (size_t i = 0; i < expected->count; i++)
    fputc(offlab_element_right(expected, actual, i) ? 0 : 255, out);
  fclose(out);
}

// Later cases replace earlier ones, so the last that ran stays: the largest, or the one that
// failed.
void offlab_save_pictures(OfflabCheck *check, const OfflabCase *solved, const OfflabCase *actual) {
  if (!check->options.pictures)
    return;
  check->picture_count = 0;
  for (int i = 0; i < offlab_array_count(solved); i++) {
    const OfflabArray *expected = &solved->arrays[i];
    if (expected->picture && expected->cols && expected->count) {
      save(check->options.pictures, expected, &actual->arrays[i]);
      check->pictures[check->picture_count++] = *expected;
    }
  }
}
