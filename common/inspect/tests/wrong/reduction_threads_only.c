int main(void) {
  int sum = 0;
#pragma omp target teams distribute map(sum)
  for (int i = 0; i < 8; i++) {
    // expect-below: race sum
#pragma omp parallel for reduction(+ : sum)
    for (int j = 0; j < 8; j++)
      sum += j;
  }
}
