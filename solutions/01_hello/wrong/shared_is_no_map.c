// `shared` says how teams see a variable. It brings nothing back.
#include "hello.h"
#include <omp.h>

Greeting hello(int question) {
  int on_device = 0, answer = 0;
#pragma omp target map(from : on_device)
#pragma omp teams num_teams(1) shared(answer)
  {
    on_device = !omp_is_initial_device();
    answer = 2 * question + 1; // expect: result-lost
  }
  return (Greeting){omp_get_num_devices(), on_device, answer, 1, 1};
}
