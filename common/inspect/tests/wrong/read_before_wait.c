#include <stdio.h>

int main(void) {
  int x[8] = {0};
#pragma omp target map(x) nowait
  x[0] = 1;
  printf("%d\n", x[0]); // expect: missing-wait x
#pragma omp taskwait
}
