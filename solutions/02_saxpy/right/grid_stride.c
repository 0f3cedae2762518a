// The threads share out the loop by hand, and one of them prints.
#include "saxpy.h"
#include <omp.h>
#include <stdio.h>

void saxpy(size_t n, float a, const float *x, float *y) {
#pragma omp target teams map(to : x[0 : n]) map(tofrom : y[0 : n])
#pragma omp parallel
  {
    size_t threads = omp_get_num_threads();
    size_t first = omp_get_team_num() * threads + omp_get_thread_num();
    if (first == 0 && n == 7)
      printf("a is %f\n", a);
    for (size_t i = first; i < n; i += omp_get_num_teams() * threads)
      y[i] = a * x[i] + y[i];
  }
}
