// arguments: --timeout 1
int main(void) {
  int x = 0;
#pragma omp target map(x)
  for (unsigned char i = 0; i < 200 + 100 * !x; i++) // expect: timeout
    continue;
}
