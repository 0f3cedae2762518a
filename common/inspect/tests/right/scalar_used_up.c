// The kernels change their copies for their own ends, and the host wants its old values.
// expect-warning: result-lost
#include <stdio.h>

int main(void) {
  int x[8], left = 8, scale = 3, seed = 5, probe = 0;
#pragma omp target map(from : x)
  while (left--)
    x[left] = 1;
#pragma omp target
  {
    scale *= 2;
    x[0] = scale;
  }
#pragma omp target
  for (int i = 0; i < 8; i++) {
    x[i] += seed;
    seed = seed * 3 % 7;
  }
#pragma omp target
  probe = 1;
  printf("%d %d %d %d\n", x[0], left, scale, seed);
  return probe != 0;
}
