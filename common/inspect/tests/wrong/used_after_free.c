#include <omp.h>

int main(void) {
  int *p = omp_target_alloc(64, 0);
  omp_target_free(p, 0);
#pragma omp target is_device_ptr(p)
  p[0] = 1; // expect: unmapped-access p
}
