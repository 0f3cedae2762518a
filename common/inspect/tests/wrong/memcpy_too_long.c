#include <omp.h>

int main(void) {
  int x[16] = {0}, *p = omp_target_alloc(16, 0);
  omp_target_memcpy(p, x, sizeof x, 0, 0, 0, omp_get_initial_device()); // expect: out-of-section
  omp_target_free(p, 0);
}
