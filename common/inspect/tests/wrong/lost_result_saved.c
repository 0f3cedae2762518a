#include <stdio.h>

int main(void) {
  int x[8] = {0};
#pragma omp target map(to : x)
  x[3] = 1; // expect: result-lost x
  fwrite(x, sizeof *x, 8, tmpfile());
}
