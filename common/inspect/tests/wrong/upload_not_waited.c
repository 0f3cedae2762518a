int main(void) {
  int x[8] = {0}, y = 0;
#pragma omp target enter data map(to : x) nowait
#pragma omp target map(from : y)
  y = x[0]; // expect: missing-wait x
#pragma omp taskwait
#pragma omp target exit data map(delete : x)
}
