// The divisions are the work here, so everything else is made rare: each thread has a long private
// sum, and each team adds to the result once. A reduction over teams would cost two more
// allocations and a copy.
#include "integrate.h"

#include <omp.h>

// Several waves of teams even out the GPU's multiprocessors.
enum { THREADS = 256, RUN = 16, MAX_TEAMS = 4224 };

#pragma omp declare target
// Adds `count` heights from step `first` on.
static double add_heights(double lo, double width, size_t first, int count) {
  // Converting an integer to a double is slow on a GPU, so a whole run shares one conversion.
  double middle = (double)first + 0.5, sum = 0;
#pragma unroll RUN
  for (int k = 0; k < count; k++) {
    double t = lo + (middle + k) * width;
    sum += 4 / (1 + t * t);
  }
  return sum;
}
#pragma omp end declare target

double integrate(double lo, double hi, size_t n) {
  double width = (hi - lo) / (double)n, sum = 0;
  size_t wanted = n / RUN / THREADS + 1;

#pragma omp target teams num_teams(wanted < MAX_TEAMS ? wanted : MAX_TEAMS) thread_limit(THREADS)  \
    map(tofrom : sum)
  {
    double part = 0;
#pragma omp parallel reduction(+ : part)
    {
      unsigned threads = omp_get_num_threads(), stride = omp_get_num_teams() * threads * RUN;
      size_t i = (size_t)(omp_get_team_num() * threads + omp_get_thread_num()) * RUN;
      for (; i + RUN <= n; i += stride)
        part += add_heights(lo, width, i, RUN);
#pragma nounroll
      for (; i < n; i++)
        part += add_heights(lo, width, i, 1);
    }
#pragma omp atomic update
    sum += part;
  }
  return sum * width;
}
