#include <omp.h>

int main(void) {
#pragma omp target parallel
  if (omp_get_thread_num() > 0) {
    // expect-below: timeout
#pragma omp barrier
  }
}
