#include <omp.h>

int main(void) {
  int x[16] = {0}, *p = omp_target_alloc(sizeof x, 0);
  // expect-below: unmapped-access
  omp_target_memcpy(p, x, sizeof x, 0, 0, omp_get_initial_device(), 0);
  omp_target_free(p, 0);
}
