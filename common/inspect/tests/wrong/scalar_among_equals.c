// Several scalars have the same value, and only one of them is a lost result.
#include <stdio.h>

int main(void) {
  double x[8] = {1}, low = 0, sum = 0, t = 0, high = 0;
#pragma omp target teams distribute parallel for map(to : x) firstprivate(t)
  for (int i = 0; i < 8; i++) {
    t = x[i] + low;
    sum += t + high; // expect: result-lost sum
  }
  printf("%f %f %f %f\n", low, sum, t, high);
}
