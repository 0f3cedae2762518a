// `from` does not take the question to the device.
#include "hello.h"
#include <omp.h>

Greeting hello(int question) {
  int answer = 0;
#pragma omp target map(from : question, answer)
  answer = 2 * question + 1; // expect: uninitialized-read
  return (Greeting){omp_get_num_devices(), 1, answer, 1, 1};
}
