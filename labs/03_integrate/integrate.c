#include "integrate.h"

double integrate(double lo, double hi, size_t n) {
  double step = (hi - lo) / (double)n;
  double sum = 0;
  // TODO: run this loop on the device. Every iteration adds to the same variable.
  for (size_t i = 0; i < n; i++) {
    double t = lo + ((double)i + 0.5) * step;
    sum += 4 / (1 + t * t);
  }
  return sum * step;
}
