// Only the last threads store another value, and the warning about the others must not hide that.
int main(void) {
  int late = 0;
#pragma omp target teams distribute parallel for map(late)
  for (int i = 0; i < 64; i++)
    late = i > 60; // expect: race late
  return 0;
}
