#include <omp.h>

int main(void) {
  int *p = omp_target_alloc(64, 0);
  p[0] = 1; // expect: unmapped-access p
  omp_target_free(p, 0);
}
