enum { N = 20000 };

int main(void) {
  static double root[N];
#ifdef WRONG
  // The kernel only makes a first guess. The real work stays on the host.
#pragma omp target teams distribute parallel for map(from : root)
  for (int i = 0; i < N; i++)
    root[i] = i + 1;
  for (int i = 0; i < N; i++) {
#else
#pragma omp target teams distribute parallel for map(from : root)
  for (int i = 0; i < N; i++) {
    root[i] = i + 1;
#endif
    for (int step = 0; step < 30; step++)
      root[i] = (root[i] + (i + 1) / root[i]) / 2;
  }
  return root[8] != 3;
}
