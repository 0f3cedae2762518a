int main(void) {
  static int count[1000];
#ifdef WRONG
#pragma omp target teams distribute parallel for map(to : count)
#else
#pragma omp target teams distribute parallel for map(tofrom : count)
#endif
  for (int i = 0; i < 1000; i++)
    count[i] += 1;
  return count[9] != 1;
}
