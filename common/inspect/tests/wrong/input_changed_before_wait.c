int main(void) {
  int x[8] = {0}, y[8];
#pragma omp target map(to : x) map(from : y) nowait
  y[0] = x[0];
  x[0] = 1; // expect: missing-wait x
#pragma omp taskwait
}
