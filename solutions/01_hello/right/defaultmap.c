// `defaultmap` changes the rule for every scalar at once.
#include "hello.h"
#include <omp.h>

Greeting hello(int question) {
  int on_device = 0, answer = 0, threads = 0;
#pragma omp target parallel defaultmap(tofrom : scalar)
#pragma omp master
  {
    on_device = !omp_is_initial_device();
    answer = 2 * question + 1;
    threads = omp_get_num_threads();
  }
  return (Greeting){omp_get_num_devices(), on_device, answer, 1, threads};
}
