// The struct travels, and what its pointers point to does not.
#include "dot.h"

typedef struct {
  const double *x, *y;
} Pair;

double dot(size_t n, const double *x, const double *y) {
  Pair pair = {x, y};
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : pair)
  for (size_t i = 0; i < n; i++)
    sum += pair.x[i] * pair.y[i]; // expect: unmapped-access
  return sum;
}
