// Thread numbers start again in each team.
#include "hello.h"
#include <omp.h>

Greeting hello(int question) {
  Greeting g = {.devices = omp_get_num_devices(), .on_device = 1, .teams = 1, .threads = 1};
#pragma omp target teams map(tofrom : g)
#pragma omp parallel
  if (omp_get_thread_num() == 0)
    g.answer = 2 * question + 1; // expect: race
  return g;
}
