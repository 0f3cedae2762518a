// Sections that start late, nested regions, `always`, strided updates and partial results.
#include <assert.h>
#include <stdlib.h>

int main(void) {
  int *x = calloc(64, sizeof(int)), grid[4][4] = {{0}}, out[8];
#pragma omp target data map(x[16 : 16])
  {
#pragma omp target teams distribute parallel for
    for (int i = 16; i < 32; i++)
      x[i] = i;
    x[0] = 5; // not mapped
    x[17] = 1;
#pragma omp target map(always, tofrom : x[17 : 1])
    x[17] += x[18];
    assert(x[17] == 19);
  }
#pragma omp target data map(to : grid)
  {
#pragma omp target
    for (int i = 0; i < 4; i++)
      grid[i][1] = i + 1;
#pragma omp target update from(grid[0 : 4][1 : 1])
    assert(grid[3][1] == 4 && grid[3][2] == 0);
  }
#pragma omp target map(from : out)
  out[0] = 1; // the host never looks at the rest
  assert(out[0] == 1 && x[31] == 31);
#pragma omp target map(x[0 : 0]) if (0)
  x[1] = 1;
}
