// The kernel has no use for the sum, so it was meant for the host.
#include <stdio.h>

int main(void) {
  int x[4] = {1, 2, 3, 4}, sum = 0;
#pragma omp target
  for (int i = 0; i < 4; i++)
    sum += x[i]; // expect: result-lost sum
  printf("%d\n", sum);
}
