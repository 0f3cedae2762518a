#include <stdio.h>

int main(void) {
  int x[8] = {0}, y[8];
  // expect-below: uninitialized-read x
#pragma omp target map(from : x, y)
  y[0] = 1;
  printf("%d\n", x[0] + y[0]);
}
