#include <stdlib.h>

int main(void) {
  int *x = calloc(8, sizeof *x), y[8];
#pragma omp target map(to : x[0 : 8]) map(from : y) nowait
  y[0] = x[0];
  free(x); // expect: missing-wait x
#pragma omp taskwait
}
