#include <stdlib.h>

int main(void) {
  struct {
    int n;
    float *values;
  } v = {4, calloc(4, sizeof(float))}, *p = &v;
#pragma omp target map(p[0 : 1])
  p->values[1] = 1; // expect: unmapped-access p->values
}
