// expect-text: but it is a that comes back
int main(void) {
  int first[8] = {0}, second[8], *a = first, *b = second;
#pragma omp target data map(a[0 : 8]) map(alloc : b[0 : 8])
  for (int step = 0; step < 3; step++) {
    int *from = step % 2 ? b : a, *to = step % 2 ? a : b;
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 8; i++)
      to[i] = from[i] + 1; // expect: result-lost a
  }
  return a[0] != 3;
}
