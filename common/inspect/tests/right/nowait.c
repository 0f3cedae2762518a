// Deferred regions: chained, on parts of one array, on several devices, and from host threads.
#include <assert.h>
#include <omp.h>

enum { N = 60, PARTS = 4, EACH = N / PARTS };

static void chained(int *x) {
  for (int at = 0; at < N; at += EACH) {
#pragma omp target enter data map(to : x[at : EACH]) nowait depend(out : x[at])
#pragma omp target teams distribute parallel for map(x[at : EACH]) nowait depend(inout : x[at])
    for (int i = at; i < at + EACH; i++)
      x[i]++;
#pragma omp target exit data map(from : x[at : EACH]) nowait depend(inout : x[at])
  }
#pragma omp taskwait
}

int main(void) {
  int x[N] = {0}, one[1] = {1};
  chained(x);
#pragma omp taskgroup
  for (int part = 0; part < PARTS; part++) {
#pragma omp target nowait // all of x and `one` are mapped both ways, implicitly
    for (int i = part * EACH; i < (part + 1) * EACH; i++)
      x[i] += one[0];
  }
#pragma omp parallel for
  for (int part = 0; part < PARTS; part++) {
#pragma omp target map(x[part * EACH : EACH]) device(part % omp_get_num_devices()) nowait
    for (int i = part * EACH; i < (part + 1) * EACH; i++)
      x[i] += one[0];
  }
#pragma omp parallel num_threads(PARTS)
  {
    int part = omp_get_thread_num();
#pragma omp target data map(x)
    {
#pragma omp barrier
#pragma omp target
      for (int i = part * EACH; i < (part + 1) * EACH; i++)
        x[i]++;
    }
  }
#pragma omp target nowait depend(out : x)
  x[0] = 0;
#pragma omp target depend(in : x)
  x[1] = x[0];
  assert(x[1] == 0 && x[N - 1] == 4);
}
