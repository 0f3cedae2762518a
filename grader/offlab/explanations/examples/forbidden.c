// Suppose that the lab forbids atomics.
int main(void) {
  int odd = 0;
#ifdef WRONG
#pragma omp target teams distribute parallel for map(tofrom : odd)
  for (int i = 0; i < 1000; i++) {
#pragma omp atomic
#else
#pragma omp target teams distribute parallel for map(tofrom : odd) reduction(+ : odd)
  for (int i = 0; i < 1000; i++) {
#endif
    odd += i % 2;
  }
  return odd != 500;
}
