// Each thread has a long private sum, with several loads on their way at once, and each team adds
// to the result once. A reduction over teams would cost two more allocations and a copy.
#include "dot.h"

enum { THREADS = 256, PER_THREAD = 4, BLOCK = THREADS * PER_THREAD, MAX_TEAMS = 8192 };

double dot(size_t n, const double *x, const double *y) {
  unsigned teams = n / BLOCK < MAX_TEAMS ? (unsigned)(n / BLOCK) + 1 : MAX_TEAMS;
  double sum = 0;

#pragma omp target teams distribute num_teams(teams) thread_limit(THREADS)                         \
    map(to : x[0 : n], y[0 : n]) map(tofrom : sum)
  for (unsigned team = 0; team < teams; team++) {
    double part = 0;
#pragma omp parallel for reduction(+ : part)
    for (unsigned lane = 0; lane < THREADS; lane++) {
      // A thread's elements are THREADS apart, so neighbouring threads read neighbouring addresses.
      size_t i = team * BLOCK + lane;
      for (; i + BLOCK - THREADS < n; i += (size_t)teams * BLOCK)
        for (size_t k = 0; k < PER_THREAD; k++)
          part += x[i + k * THREADS] * y[i + k * THREADS];
      for (; i < n; i += THREADS)
        part += x[i] * y[i];
    }
#pragma omp atomic update
    sum += part;
  }
  return sum;
}
