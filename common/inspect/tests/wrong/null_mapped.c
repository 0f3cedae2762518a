int main(void) {
  int *p = 0;
  // expect-below: crash p
#pragma omp target map(p[0 : 8])
  p[0] = 1;
}
