// A reduction costs time for every team, so this starts just enough teams to fill the GPU and
// gives each thread a long private sum, with several loads on their way at once.
#include "dot.h"

enum { THREADS = 512, PER_THREAD = 4, BLOCK = THREADS * PER_THREAD };
enum { MAX_TEAMS = 528 }; // four for each of an H100's 132 multiprocessors

double dot(size_t n, const double *x, const double *y) {
  unsigned teams = n / BLOCK < MAX_TEAMS ? (unsigned)(n / BLOCK) + 1 : MAX_TEAMS;
  double sum = 0;

#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(THREADS)            \
    map(to : x[0 : n], y[0 : n]) reduction(+ : sum)
  for (unsigned item = 0; item < teams * THREADS; item++) {
    // A thread's elements are THREADS apart, so neighbouring threads read neighbouring addresses.
    size_t i = item / THREADS * BLOCK + item % THREADS;
    double part = 0;
    for (; i + BLOCK - THREADS < n; i += (size_t)teams * BLOCK)
      for (size_t k = 0; k < PER_THREAD; k++)
        part += x[i + k * THREADS] * y[i + k * THREADS];
#pragma nounroll
    for (; i < n; i += THREADS)
      part += x[i] * y[i];
    sum += part;
  }
  return sum;
}
