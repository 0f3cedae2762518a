// The C library in a kernel, an `inline` function, bit-fields, padding and private copies.
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

inline double square(double x) {
  return x * x;
}

typedef struct {
  char tag;
  unsigned low : 4, high : 4;
  double value;
} Record;

int main(void) {
  double whole[2], copy[4], source[4] = {1, 2, 3, 4};
  Record records[2];
  int n = 3;
#pragma omp target map(from : whole, copy, records) firstprivate(source)
  {
    whole[1] = modf(square(2.5), &whole[0]);
    whole[1] += whole[0];
    source[0] = 9;
    double *buffer = malloc(sizeof source);
    memcpy(buffer, source, sizeof source);
    memcpy(copy, buffer, sizeof source);
    free(buffer);
    records[0].low = 1;
    records[0].value = sqrt(16);
    records[1] = records[0];
    printf("%d\n", n);
  }
  Record got = records[1];
  assert(whole[1] == 6.25 && copy[0] == 9 && source[0] == 1 && got.value == 4 && got.low == 1);
}
