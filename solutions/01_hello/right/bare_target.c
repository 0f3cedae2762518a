// One team of one thread is enough here.
#include "hello.h"
#include <omp.h>

Greeting hello(int question) {
  int on_device, answer, teams, threads;
#pragma omp target map(from : on_device, answer, teams, threads)
  {
    on_device = !omp_is_initial_device();
    answer = 2 * question + 1;
    teams = omp_get_num_teams();
    threads = omp_get_num_threads();
  }
  return (Greeting){omp_get_num_devices(), on_device, answer, teams, threads};
}
