// expect-warning: leaked-mapping
// expect-warning: not-offloaded
int main(void) {
  static int x[4];
#pragma omp target enter data map(to : x)
  return x[0];
}
