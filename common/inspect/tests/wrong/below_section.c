#include <stdlib.h>

int main(void) {
  int *x = calloc(100000, sizeof *x);
#pragma omp target map(x[90000 : 100])
  for (int i = 0; i < 100; i++)
    x[i] = i; // expect: out-of-section x
}
