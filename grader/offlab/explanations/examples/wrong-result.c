int main(void) {
  int square[1000] = {0};
#pragma omp target teams distribute parallel for map(tofrom : square)
#ifdef WRONG
  for (int i = 0; i < 999; i++)
#else
  for (int i = 0; i < 1000; i++)
#endif
    square[i] += i * i;
  return square[999] != 999 * 999;
}
