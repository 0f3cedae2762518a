int main(void) {
  int digits[1000];
#pragma omp target teams distribute parallel for map(from : digits)
  for (int i = 0; i < 1000; i++) {
    digits[i] = 0;
#ifdef WRONG
    for (int rest = i; rest >= 0; rest /= 10)
#else
    for (int rest = i; rest > 0; rest /= 10)
#endif
      digits[i] = (digits[i] + 1) % 100;
  }
  return digits[999] != 3;
}
