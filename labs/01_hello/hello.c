#include "hello.h"
#include <omp.h>

Greeting hello(int question) {
  int devices = 0; // TODO: ask OpenMP how many devices there are.
  int on_device = 0, answer = 0, teams = 0, threads = 0;

  // TODO: run this block on a device, and get its four results back.
  // TODO: then run it with many teams of many threads, and let just one thread write.
  {
    on_device = !omp_is_initial_device();
    answer = 2 * question + 1;
    teams = omp_get_num_teams();
    threads = omp_get_num_threads();
  }
  return (Greeting){devices, on_device, answer, teams, threads};
}
