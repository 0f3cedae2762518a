// The divisions are the work here, so everything else is made rare: each thread has a long private
// sum, and each team adds to the result once. A reduction over teams would cost two more
// allocations and a copy.
#include "integrate.h"

// Several waves of teams even out the GPU's multiprocessors.
enum { THREADS = 256, MAX_TEAMS = 8448, UNROLL = 4 };

double integrate(double lo, double hi, size_t n) {
  double width = (hi - lo) / (double)n, sum = 0;
  unsigned teams = n / THREADS < MAX_TEAMS ? (unsigned)(n / THREADS) + 1 : MAX_TEAMS;
  unsigned stride = teams * THREADS;

#pragma omp target teams distribute num_teams(teams) thread_limit(THREADS) map(tofrom : sum)
  for (unsigned team = 0; team < teams; team++) {
    double part = 0;
#pragma omp parallel for reduction(+ : part)
    for (unsigned lane = 0; lane < THREADS; lane++) {
      size_t i = team * THREADS + lane;
      // Converting an integer to a double is slow on a GPU. Counting in a double is just as exact.
      double middle = (double)i + 0.5;
#pragma unroll UNROLL
      for (; i < n; i += stride) {
        double t = lo + middle * width;
        part += 4 / (1 + t * t);
        middle += stride;
      }
    }
#pragma omp atomic update
    sum += part;
  }
  return sum * width;
}
