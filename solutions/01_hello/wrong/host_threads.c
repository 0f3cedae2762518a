// Threads, but the host's.
// expect-anywhere: not-offloaded
#include "hello.h"
#include <omp.h>

Greeting hello(int question) {
  int answer = 0;
#pragma omp parallel
#pragma omp single
  answer = 2 * question + 1;
  return (Greeting){omp_get_num_devices(), 1, answer, 1, 1};
}
