int main(void) {
  int square[1000];
#pragma omp target enter data map(alloc : square)
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 1000; i++)
    square[i] = i * i;
#ifdef WRONG
#pragma omp target update from(square)
#else
#pragma omp target exit data map(from : square)
#endif
  return square[9] != 81;
}
