int main(void) {
  double x[100] = {0};
  int first = 40, end = 100;
  // expect-below: out-of-section x
#pragma omp target map(x[first : end])
  x[first] = 1;
  return x[first] != 1;
}
