// SAXPY is bound by memory, and memory is only busy while many loads are on their way. So each
// thread asks for several elements before it uses the first.
#include "saxpy.h"

enum { THREADS = 256, PER_THREAD = 4, BLOCK = THREADS * PER_THREAD };

void saxpy(size_t n, float a, const float *x, float *y) {
  size_t blocks = n / BLOCK + 1; // the last one is short, or empty

#pragma omp target teams distribute parallel for num_teams(blocks) thread_limit(THREADS)           \
    map(to : x[0 : n]) map(tofrom : y[0 : n])
  for (size_t item = 0; item < blocks * THREADS; item++) {
    // A thread's elements are THREADS apart, so neighbouring threads read neighbouring addresses.
    size_t first = item / THREADS * BLOCK + item % THREADS;
    if (item / THREADS < blocks - 1) {
      // The compiler must assume that a store to y changes x, so all loads come first.
      float result[PER_THREAD];
      for (size_t k = 0; k < PER_THREAD; k++)
        result[k] = a * x[first + k * THREADS] + y[first + k * THREADS];
      for (size_t k = 0; k < PER_THREAD; k++)
        y[first + k * THREADS] = result[k];
    } else {
      for (size_t i = first; i < n; i += THREADS)
        y[i] = a * x[i] + y[i];
    }
  }
}
