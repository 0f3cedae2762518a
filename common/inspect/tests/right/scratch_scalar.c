// A kernel may use its copy of a scalar as it likes, if the host does not expect it back.
int main(void) {
  int x[8], t, n = 8;
#pragma omp target map(from : x)
  for (int i = 0; i < n; i++) {
    t = 2 * i;
    x[i] = t;
  }
#pragma omp target map(x)
  {
    t = x[1];
    x[0] = t;
  }
#pragma omp target teams distribute parallel for private(t) firstprivate(n) map(x)
  for (int i = 0; i < 8; i++) {
    t = n = i;
    x[i] += t + n;
  }
  t = 1;
  return x[0] + t + n != 11;
}
