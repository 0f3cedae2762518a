// The divisions are the work here, so everything else is made rare: each thread has a long private
// sum, and the host adds up one number from each team. A reduction over teams would cost two more
// allocations and two more copies.
#include "integrate.h"

enum { THREADS = 1024, UNROLL = 16 };
enum { MAX_TEAMS = 132 }; // one for each of an H100's multiprocessors

double integrate(double lo, double hi, size_t n) {
  double width = (hi - lo) / (double)n, parts[MAX_TEAMS];
  unsigned teams = n / THREADS < MAX_TEAMS ? (unsigned)(n / THREADS) + 1 : MAX_TEAMS;
  size_t share = (n - 1) / ((size_t)teams * THREADS) + 1;

#pragma omp target teams distribute num_teams(teams) thread_limit(THREADS)                         \
    map(from : parts[0 : teams])
  for (unsigned team = 0; team < teams; team++) {
    double part = 0;
#pragma omp parallel for reduction(+ : part)
    for (unsigned lane = 0; lane < THREADS; lane++) {
      // No memory is read, so a thread may take neighbouring steps, which unroll well.
      size_t first = ((size_t)team * THREADS + lane) * share,
             end = first + share < n ? first + share : n;
      // Converting an integer to a double is slow on a GPU. Counting in a double is just as exact.
      double middle = (double)first + 0.5;
#pragma unroll UNROLL
      for (size_t i = first; i < end; i++) {
        double t = lo + middle * width;
        part += 4 / (1 + t * t);
        middle += 1;
      }
    }
    parts[team] = part;
  }

  double sum = 0;
  for (unsigned team = 0; team < teams; team++)
    sum += parts[team];
  return sum * width;
}
