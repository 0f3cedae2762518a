int main(void) {
  int x[1] = {1};
#pragma omp target map(x)
  {
#pragma omp task shared(x)
    x[0] *= 2;
#pragma omp task shared(x)
    x[0] += 1; // expect: race x
  }
}
