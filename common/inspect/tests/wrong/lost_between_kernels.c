int main(void) {
  int t[8] = {0}, y[8];
#pragma omp target map(to : t)
  t[0] = 5; // expect: result-lost t
#pragma omp target map(to : t) map(from : y)
  y[0] = t[0];
}
