#include "judge/compare.h"
#include <math.h>
#include <string.h>

enum { SHOWN = 4 };

// Where the wrong elements of one array are.
typedef struct {
  size_t wrong, first, last, on_border, unchanged, not_numbers;
} Pattern;

bool offlab_element_right(const OfflabArray *expected, const OfflabArray *actual, size_t i) {
  double want = offlab_element(expected, i), got = offlab_element(actual, i);
  if (want == got)
    return true;
  // Written so that a NaN fails.
  return expected->role != OFFLAB_IN &&
         fabs(got - want) <= expected->absolute + expected->relative * fabs(want);
}

static bool array_right(const OfflabArray *expected, const OfflabArray *actual) {
  const size_t block = 4096, size = offlab_type_size(expected->type), count = expected->count;
  size_t wrong = 0, invalid = 0;
#pragma omp parallel for reduction(+ : wrong, invalid) if (count > OFFLAB_PARALLEL_FROM)
  for (size_t first = 0; first < count; first += block) {
    size_t n = count - first < block ? count - first : block;
    if (expected->role == OFFLAB_IN && !memcmp((const char *)expected->data + first * size,
                                               (const char *)actual->data + first * size, n * size))
      continue;
    for (size_t i = first; i < first + n; i++) {
      if (!offlab_element_right(expected, actual, i)) {
        wrong++;
        invalid += isnan(offlab_element(actual, i)) || offlab_is_poison(actual, i);
      }
    }
  }
  return wrong <= expected->outliers && invalid == 0;
}

static bool is_border(const OfflabArray *a, size_t i) {
  return a->cols &&
         (i < a->cols || i + a->cols >= a->count || i % a->cols == 0 || (i + 1) % a->cols == 0);
}

static Pattern survey(const OfflabArray *before, const OfflabArray *expected,
                      const OfflabArray *actual) {
  size_t size = offlab_type_size(expected->type);
  Pattern p = {0};
  for (size_t i = 0; i < expected->count; i++) {
    if (offlab_element_right(expected, actual, i))
      continue;
    if (p.wrong++ == 0)
      p.first = i;
    p.last = i;
    p.on_border += is_border(expected, i);
    p.not_numbers += isnan(offlab_element(actual, i)) != 0;
    p.unchanged += !memcmp((char *)before->data + i * size, (char *)actual->data + i * size, size);
  }
  return p;
}

static const char *where(const Pattern *p, const OfflabArray *a) {
  bool contiguous = p->last - p->first + 1 == p->wrong;
  if (p->wrong == a->count)
    return "all of them";
  if (contiguous && p->last + 1 == a->count)
    return "only the tail";
  if (p->on_border == p->wrong)
    return "only the border";
  if (contiguous && p->first == 0)
    return "only the head";
  if (a->cols && p->on_border == 0)
    return "only inside the border";
  return contiguous ? "one stretch" : "scattered";
}

static const char *advice(const Pattern *p, const OfflabArray *a) {
  if (a->role == OFFLAB_IN)
    return "the caller expects its input back as it was; check what you write and what you copy "
           "back.";
  if (p->unchanged == p->wrong)
    return "check that the loop reaches these elements, and that they are copied back.";
  if (p->not_numbers)
    return "NaN comes from memory that nothing wrote, or from 0/0 and its like.";
  return "work this size through by hand, and compare each step with the header's contract.";
}

static void show_element(OfflabFinding *f, const OfflabArray *expected, const OfflabArray *actual,
                         size_t i) {
  char index[64] = "", got[40] = "nothing (never written)";
  if (expected->cols)
    OFFLAB_SET(index, "[row %zu, col %zu]", i / expected->cols, i % expected->cols);
  else if (expected->count > 1 || expected->role != OFFLAB_RETURNED)
    OFFLAB_SET(index, "[%zu]", i);
  int digits = expected->type == OFFLAB_F32 ? 9 : 17;
  if (!offlab_is_poison(actual, i))
    OFFLAB_SET(got, "%.*g", digits, offlab_element(actual, i));
  double want = offlab_element(expected, i);
  offlab_append(f->detail, sizeof f->detail, "%s%s: expected %.*g, got %s", expected->name, index,
                digits, want, got);
  double allowed = expected->absolute + expected->relative * fabs(want);
  if (allowed > 0)
    offlab_append(f->detail, sizeof f->detail, " (allowed error %.1e)", allowed);
  offlab_append(f->detail, sizeof f->detail, "\n");
}

static OfflabFinding describe(const OfflabArray *before, const OfflabArray *expected,
                              const OfflabArray *actual, const char *at) {
  Pattern p = survey(before, expected, actual);
  OfflabFinding f =
      offlab_finding("wrong-result", OFFLAB_ERROR,
                     expected->role == OFFLAB_IN ? "the input %s was changed%s" : "%s is wrong%s",
                     expected->name, at);
  OFFLAB_SET(f.variable, "%s", expected->name);
  OFFLAB_SET(f.help, "%s", advice(&p, expected));
  for (size_t i = p.first, shown = 0; i <= p.last && shown < SHOWN; i++) {
    if (!offlab_element_right(expected, actual, i)) {
      show_element(&f, expected, actual, i);
      shown++;
    }
  }
  if (expected->count > 1)
    offlab_append(f.detail, sizeof f.detail, "Wrong: %zu of %zu elements, %s.\n", p.wrong,
                  expected->count, where(&p, expected));
  if (p.unchanged == p.wrong)
    offlab_append(f.detail, sizeof f.detail, "%s unchanged since before the call.\n",
                  p.wrong > 1 ? "They are" : "It is");
  return f;
}

static bool is_compared(const OfflabArray *a) {
  return !a->unchecked && a->role != OFFLAB_SCRATCH && a->role != OFFLAB_CONSUMED &&
         a->role != OFFLAB_ARGUMENT;
}

bool offlab_compare(const OfflabLab *lab, const OfflabCase *solved, const OfflabCase *actual,
                    uint64_t seed, OfflabFinding *mismatch) {
  char at[128] = "";
  if (lab->size_names[0])
    OFFLAB_SET(at, " for %s", offlab_size_label(lab, solved->size).text);
  for (int i = 0; i < offlab_array_count(solved); i++) {
    if (!is_compared(&solved->arrays[i]) || array_right(&solved->arrays[i], &actual->arrays[i]))
      continue;
    // The reference worked in place, so the inputs are made again from their seed.
    OfflabCase before = offlab_case_new(lab, solved->size);
    offlab_case_generate(lab, &before, seed);
    *mismatch = describe(&before.arrays[i], &solved->arrays[i], &actual->arrays[i], at);
    offlab_case_free(&before);
    return false;
  }
  const char *problem = lab->accept ? lab->accept(solved, actual) : NULL;
  if (problem)
    *mismatch =
        offlab_finding("wrong-result", OFFLAB_ERROR, "the result is wrong%s: %s", at, problem);
  return !problem;
}
