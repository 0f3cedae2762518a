#include <stdio.h>

int main(void) {
  int x[8] = {0};
#pragma omp target teams distribute parallel for map(to : x)
  for (int i = 0; i < 8; i++)
    x[i] = i; // expect: result-lost x
  printf("%d\n", x[3]);
}
