#include <stdio.h>

int main(void) {
  int x[8] = {0};
#pragma omp target data map(to : x)
  {
#pragma omp target
    x[0] = 5;
    // expect-below: result-lost x
#pragma omp target update to(x)
    printf("%d\n", x[0]);
  }
}
