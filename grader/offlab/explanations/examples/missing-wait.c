int main(void) {
  static int square[1000];
#pragma omp target teams distribute parallel for map(from : square) nowait
  for (int i = 0; i < 1000; i++)
    square[i] = i * i;
#ifdef WRONG
  // The kernel may not even have started.
#else
#pragma omp taskwait
#endif
  return square[9] != 81;
}
