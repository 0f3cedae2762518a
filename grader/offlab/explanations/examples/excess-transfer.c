int main(void) {
  static long count[4000];
#ifdef WRONG
  // Every step copies the array in and out again.
#else
#pragma omp target data map(tofrom : count)
#endif
  for (int step = 0; step < 50; step++) {
#pragma omp target teams distribute parallel for map(tofrom : count)
    for (int i = 0; i < 4000; i++)
      count[i] += 1;
  }
  return count[9] != 50;
}
