// One line writes both arrays, and the one that comes back is not the last, but nothing is swapped.
static void add(int *to, const int *from) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 8; i++)
    to[i] += from[i];
}

int main(void) {
  int x[8] = {0}, step[8] = {1}, change[8] = {1};
#pragma omp target data map(x) map(to : step, change)
  for (int round = 0; round < 3; round++) {
    add(x, step);
    add(step, change);
  }
  return x[0] != 6;
}
