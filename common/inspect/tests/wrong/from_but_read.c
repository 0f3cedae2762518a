int main(void) {
  int x[8] = {0};
#pragma omp target teams distribute parallel for map(from : x)
  for (int i = 0; i < 8; i++)
    x[i] += i; // expect: uninitialized-read x
  return x[0];
}
