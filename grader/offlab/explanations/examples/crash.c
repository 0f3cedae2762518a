#include <stdlib.h>

int main(void) {
#ifdef WRONG
  int *square = NULL;
#else
  int *square = malloc(1000 * sizeof *square);
#endif
  square[0] = 0;
#pragma omp target teams distribute parallel for map(from : square[1 : 999])
  for (int i = 1; i < 1000; i++)
    square[i] = i * i;
  int last = square[999];
  free(square);
  return last != 999 * 999;
}
