int main(void) {
  float total = 1;
#pragma omp target parallel map(total)
  {
#pragma omp masked
    total = 0;
#pragma omp atomic
    total += 1; // expect: race total
  }
}
