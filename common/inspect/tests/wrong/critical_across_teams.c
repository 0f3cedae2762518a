// expect-text: of the same team
int main(void) {
  int count = 0;
#pragma omp target teams distribute parallel for map(count)
  for (int i = 0; i < 64; i++) {
#pragma omp critical
    count++; // expect: race count
  }
}
