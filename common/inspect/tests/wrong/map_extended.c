// expect-text: x[0:100] overlaps x[0:50]
#include <stdlib.h>

int main(void) {
  int *x = calloc(100, sizeof *x);
#pragma omp target data map(x[0 : 50])
  // expect-below: crash x
#pragma omp target map(x[0 : 100])
  x[0] = 1;
}
