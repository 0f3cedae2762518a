int main(void) {
  int a[100] = {0};
#pragma omp target parallel for map(a)
  for (int i = 0; i < 99; i++)
    a[i] = a[i + 1] + 1; // expect: race a
}
