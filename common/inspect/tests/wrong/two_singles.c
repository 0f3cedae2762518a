int main(void) {
  int x = 0, y = 0;
#pragma omp target parallel map(x, y)
  {
#pragma omp single nowait
    x = 1; // expect: race x
#pragma omp single
    y = x;
  }
}
