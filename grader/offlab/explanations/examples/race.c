int main(void) {
  int odd = 0;
#ifdef WRONG
#pragma omp target teams distribute parallel for map(tofrom : odd)
#else
#pragma omp target teams distribute parallel for map(tofrom : odd) reduction(+ : odd)
#endif
  for (int i = 0; i < 1000; i++)
    odd += i % 2;
  return odd != 500;
}
