enum { N = 20000 };

int main(void) {
  static double root[N];
#pragma omp target teams distribute parallel for map(from : root)
  for (int i = 0; i < N; i++)
    root[i] = i + 1;
#ifdef WRONG
  // The kernel above only made a first guess. The real work stays on the host.
#else
#pragma omp target teams distribute parallel for map(tofrom : root)
#endif
  for (int i = 0; i < N; i++)
    for (int step = 0; step < 30; step++)
      root[i] = (root[i] + (i + 1) / root[i]) / 2;
  return root[8] != 3;
}
