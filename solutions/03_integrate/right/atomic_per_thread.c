// Each thread keeps its own sum, and adds it to the total once.
#include "integrate.h"

enum { WORKERS = 1024 };

double integrate(double lo, double hi, size_t n) {
  double step = (hi - lo) / (double)n, sum = 0;
#pragma omp target teams distribute parallel for map(tofrom : sum)
  for (size_t worker = 0; worker < WORKERS; worker++) {
    double mine = 0;
    for (size_t i = worker; i < n; i += WORKERS) {
      double t = lo + ((double)i + 0.5) * step;
      mine += 4 / (1 + t * t);
    }
#pragma omp atomic
    sum += mine;
  }
  return sum * step;
}
