// expect-warning: excess-transfer
// expect-text: no kernel reads those values
int main(void) {
  static float out[1000];
#pragma omp target teams distribute parallel for map(tofrom : out)
  for (int i = 0; i < 1000; i++)
    out[i] = 1;
  return out[0] != 1;
}
