// The divisions are the work here, so everything else is made rare: each thread has a long private
// sum, which it adds to one of a few shared ones. A reduction over teams would take more registers,
// and cost two more allocations and two more copies.
#include "integrate.h"

// Short runs make many teams, so that no multiprocessor of any GPU stands idle for long at the end.
enum { THREADS = 256, RUN = 256, UNROLL = 16 };

#pragma omp declare target
static double height(double lo, double width, double middle) {
  double t = lo + middle * width;
  return 4 / (1 + t * t);
}

// No memory is read, so a thread may take neighbouring steps, which unroll well.
static double add_run(double lo, double width, size_t first, size_t n) {
  // Converting an integer to a double is slow on a GPU. Counting in a double is just as exact.
  double sum = 0, middle = (double)first + 0.5;
  int left = n - first < RUN ? (int)(n - first) : RUN;
#pragma nounroll
  for (; left >= UNROLL; left -= UNROLL) {
#pragma unroll
    for (int k = 0; k < UNROLL; k++)
      sum += height(lo, width, middle + k);
    middle += UNROLL;
  }
#pragma nounroll
  for (int k = 0; k < left; k++)
    sum += height(lo, width, middle + k);
  return sum;
}
#pragma omp end declare target

double integrate(double lo, double hi, size_t n) {
  double width = (hi - lo) / (double)n, sums[THREADS] = {0};
  unsigned runs = (unsigned)((n + RUN - 1) / RUN); // enough for 10^12 steps

#pragma omp target teams distribute parallel for num_teams(runs / THREADS + 1)                     \
    thread_limit(THREADS) map(tofrom : sums)
  for (unsigned run = 0; run < runs; run++) {
    double sum = add_run(lo, width, (size_t)run * RUN, n);
    // Neighbouring threads add to neighbouring sums, so they do not wait for one another.
#pragma omp atomic update
    sums[run % THREADS] += sum;
  }

  double sum = 0;
  for (int k = 0; k < THREADS; k++)
    sum += sums[k];
  return sum * width;
}
