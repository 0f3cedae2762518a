int main(void) {
  float out[8];
#pragma omp target teams num_teams(1) map(from : out)
  {
    float tile[9];
#pragma omp parallel for
    for (int i = 0; i < 8; i++)
      tile[i] = 1;
#pragma omp parallel for
    for (int i = 0; i < 8; i++)
      out[i] = tile[i] + tile[i + 1]; // expect: uninitialized-read tile
  }
  return out[7] != 2;
}
