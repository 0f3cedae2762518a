typedef struct {
  int value, index;
} Best;

// clang-format off
#pragma omp declare reduction(best : Best : omp_out = omp_in.value > omp_out.value ? omp_in : omp_out) \
    initializer(omp_priv = omp_orig)
// clang-format on

int main(void) {
  Best best = {-1, -1};
#pragma omp target teams distribute parallel for reduction(best : best)
  for (int i = 0; i < 64; i++)
    if (i * 5 % 64 > best.value)
      best = (Best){i * 5 % 64, i};
  return best.value != 63;
}
