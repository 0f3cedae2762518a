int main(void) {
  int storage[1000];
  int *square = storage;
#ifdef WRONG
#pragma omp target teams distribute parallel for
#else
#pragma omp target teams distribute parallel for map(from : square[0 : 1000])
#endif
  for (int i = 0; i < 1000; i++)
    square[i] = i * i;
  return square[9] != 81;
}
