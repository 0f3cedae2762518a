// The counter of a construct's own loop is private, even when it is declared at the top.
int main(void) {
  int i, j, a[20][20];
#pragma omp target teams distribute parallel for map(from : a)
  for (i = 0; i < 20; i++) {
#pragma omp simd
    for (j = 0; j < 20; j++)
      a[i][j] = 1;
  }
#pragma omp target map(a)
#pragma omp teams distribute
  for (i = 0; i < 20; i++) {
#pragma omp parallel for simd
    for (j = 0; j < 20; j++)
      a[i][j]++;
  }
#pragma omp target map(a)
#pragma omp teams distribute parallel for
  for (i = 0; i < 20; i++) {
#pragma omp simd
    for (j = 0; j < 20; j++)
      a[i][j]++;
  }
  return a[19][19] != 3;
}
