// Clang gives each thread its own `t` here, though OpenMP does not promise that.
// expect-warning: race
int main(void) {
  int x[64], t;
#pragma omp target teams distribute parallel for map(from : x)
  for (int i = 0; i < 64; i++) {
    t = 2 * i;
    x[i] = t;
  }
  return x[1] != 2;
}
