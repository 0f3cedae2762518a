// expect-warning: host-compute
int main(void) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < 100; i++)
    sum += i;
  for (int i = 0; i < 100000; i++)
    sum += i;
  return sum == 0;
}
