int main(void) {
  int square[1000];
#ifdef WRONG
#pragma omp target teams distribute parallel for map(out : square)
#else
#pragma omp target teams distribute parallel for map(from : square)
#endif
  for (int i = 0; i < 1000; i++)
    square[i] = i * i;
  return square[9] != 81;
}
