int main(void) {
  int first[8] = {0}, second[8], *a = first, *b = second;
#pragma omp target data map(a[0 : 8]) map(alloc : b[0 : 8])
  for (int step = 0; step < 3; step++) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 8; i++)
      b[i] = a[i] + 1; // expect: result-lost b
    int *t = a;
    a = b;
    b = t;
  }
  return a[0] != 3;
}
