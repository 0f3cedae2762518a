#include <stdlib.h>

int main(void) {
  int *x = calloc(64, sizeof *x), *y = calloc(64, sizeof *y);
#pragma omp target enter data map(to : y[0 : 64])
  // expect-below: out-of-section x
#pragma omp target map(to : x[0 : 64 * sizeof *x])
  y[0] = x[0];
}
