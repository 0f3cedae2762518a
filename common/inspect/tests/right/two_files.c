// arguments: other/scale.c --arg 7
#include <stdlib.h>

#pragma omp declare target
int scaled(int x);
#pragma omp end declare target

int main(int argc, char **argv) {
  int n = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
#pragma omp target map(n)
  n = scaled(n);
  exit(n != 21);
}
