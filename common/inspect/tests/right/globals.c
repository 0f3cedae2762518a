// Globals: `declare target`, `link`, a global pointer, a constant table and a static local.
#include <assert.h>
#include <stdlib.h>

#pragma omp declare target
int scale = 2;
const char *name = "abc";
double *shared_pointer;
static int counted(void) {
  static int calls;
  return ++calls;
}
#pragma omp end declare target
int linked[16];
#pragma omp declare target link(linked)
static const int table[4] = {1, 2, 3, 4};
float *plain_pointer;

int main(void) {
  plain_pointer = calloc(16, sizeof(float));
  shared_pointer = calloc(16, sizeof(double));
  scale = 3;
#pragma omp target update to(scale)
#pragma omp target teams distribute parallel for map(from : linked, plain_pointer[0 : 16])         \
    map(shared_pointer[0 : 16])
  for (int i = 0; i < 16; i++) {
    linked[i] = scale * table[i % 4];
    plain_pointer[i] = name[i % 3];
    shared_pointer[i] += i;
  }
#pragma omp target
  scale = counted() + 6;
#pragma omp target update from(scale)
  assert(scale == 7 && linked[3] == 12 && plain_pointer[1] == 'b' && shared_pointer[9] == 9);
}
