#include <stdlib.h>

int main(void) {
  int *x = calloc(8, sizeof *x), y[8];
#pragma omp target teams distribute parallel for map(from : y)
  for (int i = 0; i < 8; i++)
    y[i] = x[i]; // expect: unmapped-access x
}
