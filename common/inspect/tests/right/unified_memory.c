#include <assert.h>
#include <stdlib.h>

#pragma omp requires unified_shared_memory
#pragma omp declare target
int offset = 1;
#pragma omp end declare target

int main(void) {
  int *x = calloc(100, sizeof(int)), local[4] = {1, 2, 3, 4};
  offset = 5;
#pragma omp target teams distribute parallel for map(to : x[0 : 10])
  for (int i = 0; i < 100; i++)
    x[i] = local[i % 4] + offset;
  assert(x[99] == 9 && x[0] == 6);
}
