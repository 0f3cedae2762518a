#include <stdlib.h>

int main(void) {
  int *x = calloc(100, sizeof *x);
#pragma omp target enter data map(to : x[0 : 50])
#pragma omp target enter data map(to : x[50 : 50])
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 100; i++)
    x[i] = i; // expect: out-of-section x
}
