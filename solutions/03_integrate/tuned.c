// The divisions are the work here, so everything else is made rare: just enough threads to fill
// the GPU, each with a long private sum, and one reduction at the end.
#include "integrate.h"

enum { THREADS = 256, MAX_TEAMS = 1056 }; // eight teams for each of an H100's 132 multiprocessors

double integrate(double lo, double hi, size_t n) {
  double width = (hi - lo) / (double)n;
  unsigned teams = n / THREADS < MAX_TEAMS ? (unsigned)(n / THREADS) + 1 : MAX_TEAMS;
  unsigned stride = teams * THREADS;
  double sum = 0;

#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(THREADS)            \
    reduction(+ : sum)
  for (unsigned first = 0; first < stride; first++) {
    // Converting an integer to a double is slow on a GPU. Counting in a double is just as exact.
    double middle = (double)first + 0.5;
    double part = 0;
    for (size_t i = first; i < n; i += stride) {
      double t = lo + middle * width;
      part += 4 / (1 + t * t);
      middle += (double)stride;
    }
    sum += part;
  }
  return sum * width;
}
