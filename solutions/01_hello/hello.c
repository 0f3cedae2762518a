#include "hello.h"
#include <omp.h>

Greeting hello(int question) {
  int devices = omp_get_num_devices();
  int on_device = 0, answer = 0, teams = 0, threads = 0;

#pragma omp target teams map(from : on_device, answer, teams, threads)
#pragma omp parallel
  if (omp_get_team_num() == 0 && omp_get_thread_num() == 0) {
    on_device = !omp_is_initial_device();
    answer = 2 * question + 1;
    teams = omp_get_num_teams();
    threads = omp_get_num_threads();
  }
  return (Greeting){devices, on_device, answer, teams, threads};
}
