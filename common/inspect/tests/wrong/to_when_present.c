// expect-text: copies nothing
int main(void) {
  int x[8] = {0}, y = 0;
#pragma omp target data map(to : x)
  {
    x[0] = 5;
#pragma omp target map(to : x) map(from : y)
    y = x[0]; // expect: stale-read x
  }
}
