int main(void) {
  int x[8][8], t;
#pragma omp target teams distribute private(t) map(from : x)
  for (int i = 0; i < 8; i++) {
#pragma omp parallel for
    for (int j = 0; j < 8; j++) {
      t = i + j; // expect: race t
      x[i][j] = t;
    }
  }
}
