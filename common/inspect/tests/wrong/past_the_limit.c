// expect-refusal
// expect-text: the limit is 512 MiB
#include <stdlib.h>

int main(void) {
  char *x = malloc(600 << 20);
#pragma omp target map(alloc : x[0 : 600 << 20])
  x[0] = 1;
}
