// The second file of right/two_files.c.
#pragma omp declare target
static int factor = 3;

int scaled(int x) {
  return factor * x;
}
#pragma omp end declare target
