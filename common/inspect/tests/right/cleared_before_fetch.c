// The host may scribble on its copy when it is about to fetch the device's.
#include <assert.h>
#include <string.h>

int main(void) {
  int y[8];
#pragma omp target enter data map(alloc : y)
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 8; i++)
    y[i] = i;
  memset(y, -1, sizeof y);
#pragma omp target update from(y)
  assert(y[7] == 7);
#pragma omp target exit data map(delete : y)
  return y[0];
}
