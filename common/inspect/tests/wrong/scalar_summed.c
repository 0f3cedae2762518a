#include <stdio.h>

int main(void) {
  int sum = 0;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 100; i++)
    sum += i; // expect: result-lost sum
  printf("%d\n", sum);
}
