#include <stdio.h>

int main(void) {
  int x[8] = {0};
#pragma omp target data map(x)
  {
#pragma omp target
    x[0] = 5;
    printf("%d\n", x[0]); // expect: stale-read x
  }
}
