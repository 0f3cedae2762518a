#include <stdio.h>

int main(void) {
  int x[8] = {0};
  // expect-below: stale-read x
#pragma omp target data map(x)
  x[0] = 5;
  printf("%d\n", x[0]);
}
