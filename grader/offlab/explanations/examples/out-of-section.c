int main(void) {
  int square[1000];
#ifdef WRONG
#pragma omp target teams distribute parallel for map(from : square[0 : 999])
#else
#pragma omp target teams distribute parallel for map(from : square[0 : 1000])
#endif
  for (int i = 0; i <= 999; i++)
    square[i] = i * i;
  return square[9] != 81;
}
