int main(void) {
  int x[8] = {0};
  // expect-below: missing-wait x
#pragma omp target data map(x)
  {
#pragma omp target nowait
    x[0] = 1;
  }
#pragma omp taskwait
}
