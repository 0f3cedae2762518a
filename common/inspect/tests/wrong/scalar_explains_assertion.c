#include <assert.h>

int main(void) {
  int found = 0;
#pragma omp target
  found = 1; // expect: result-lost found
  assert(found);
}
