float table[100];

int main(void) {
  float *p = table;
  // expect-below: out-of-section p
#pragma omp target map(p[0 : sizeof table])
  p[0] = 1;
}
