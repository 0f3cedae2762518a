int main(void) {
  int *p = 0;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 8; i++)
    p[i] = i; // expect: crash p
}
