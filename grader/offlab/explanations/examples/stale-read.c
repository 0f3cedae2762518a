int main(void) {
  int count[1000] = {0};
#pragma omp target data map(tofrom : count)
  {
    count[9] = 5;
#ifdef WRONG
    // The device still has the 0 that was copied on entry.
#else
#pragma omp target update to(count[9 : 1])
#endif
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 1000; i++)
      count[i] += 1;
  }
  return count[9] != 6;
}
