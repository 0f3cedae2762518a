// Each block's sum comes back, and the host adds those few.
#include "dot.h"

enum { BLOCKS = 64 };

double dot(size_t n, const double *x, const double *y) {
  double partial[BLOCKS], sum = 0;
#pragma omp target teams distribute map(to : x[0 : n], y[0 : n]) map(from : partial)
  for (size_t b = 0; b < BLOCKS; b++) {
    double block = 0;
#pragma omp parallel for reduction(+ : block)
    for (size_t i = n * b / BLOCKS; i < n * (b + 1) / BLOCKS; i++)
      block += x[i] * y[i];
    partial[b] = block;
  }
  for (int b = 0; b < BLOCKS; b++)
    sum += partial[b];
  return sum;
}
