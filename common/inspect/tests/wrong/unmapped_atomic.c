#include <stdlib.h>

int main(void) {
  double *sum = calloc(1, sizeof *sum);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 8; i++) {
#pragma omp atomic
    *sum += i; // expect: unmapped-access sum
  }
}
