#include <stdlib.h>

int main(void) {
  int *x = calloc(100, sizeof *x);
  // expect-below: out-of-section x
#pragma omp target map(x[50 : 100])
  x[50] = 1;
}
