// expect-warning: not-parallel
// expect-text: a single team
int main(void) {
  static int x[5000];
#pragma omp target parallel for map(from : x)
  for (int i = 0; i < 5000; i++)
    x[i] = i;
  return x[0];
}
