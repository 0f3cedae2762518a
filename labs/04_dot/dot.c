#include "dot.h"

double dot(size_t n, const double *x, const double *y) {
  double sum = 0;
  // TODO: run this loop on the device, moving no more bytes than it needs.
  for (size_t i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}
