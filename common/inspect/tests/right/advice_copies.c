// expect-warning: excess-transfer
// expect-text: grid was copied to the device 200 times at line 6 (800 kB); once is enough
int main(void) {
  static float grid[1000];
  for (int sweep = 0; sweep < 200; sweep++) {
#pragma omp target teams distribute parallel for map(grid)
    for (int i = 0; i < 1000; i++)
      grid[i]++;
  }
  return grid[0] != 200;
}
