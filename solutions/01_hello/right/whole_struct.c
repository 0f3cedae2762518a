// A struct is not a scalar, so it is mapped tofrom with no clause.
#include "hello.h"
#include <omp.h>
#include <stdio.h>

Greeting hello(int question) {
  Greeting g = {.devices = omp_get_num_devices()};
#pragma omp target teams num_teams(3)
  if (omp_get_team_num() == 0) {
#pragma omp parallel
#pragma omp single
    {
      printf("hello from a team of %d\n", omp_get_num_threads());
      g.on_device = !omp_is_initial_device();
      g.answer = 2 * question + 1;
      g.teams = omp_get_num_teams();
      g.threads = omp_get_num_threads();
    }
  }
  return g;
}
