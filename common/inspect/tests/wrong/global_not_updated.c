#pragma omp declare target
double step = 1;
#pragma omp end declare target

int main(void) {
  double y = 0;
  step = 0.5;
#pragma omp target map(from : y)
  y = step; // expect: stale-read step
}
