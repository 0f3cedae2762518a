#include <stdio.h>

int main(void) {
  int found = 0;
#pragma omp target teams distribute parallel for shared(found)
  for (int i = 0; i < 64; i++)
    if (i == 37)
      found = 1; // expect: result-lost found
  puts(found ? "found" : "missing");
}
