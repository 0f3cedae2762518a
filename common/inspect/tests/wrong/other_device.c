#include <omp.h>

int main(void) {
  int *p = omp_target_alloc(64, 0);
#pragma omp target device(1) is_device_ptr(p)
  p[0] = 1; // expect: unmapped-access p
  omp_target_free(p, 0);
}
