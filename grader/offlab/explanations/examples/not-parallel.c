int main(void) {
  static long square[20000];
#ifdef WRONG
#pragma omp target map(from : square)
#else
#pragma omp target teams distribute parallel for map(from : square)
#endif
  for (long i = 0; i < 20000; i++)
    square[i] = i * i;
  return square[9] != 81;
}
