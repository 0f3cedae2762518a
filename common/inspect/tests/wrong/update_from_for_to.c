int main(void) {
  int x[8] = {0}, y = 0;
#pragma omp target data map(to : x)
  {
    x[0] = 5;
    // expect-below: stale-read x
#pragma omp target update from(x)
#pragma omp target map(from : y)
    y = x[0];
  }
  return y != 5;
}
