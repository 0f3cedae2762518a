#include "saxpy.h"
#include <omp.h>

static void saxpy(int n, float a, const float *x, float *y) {
#pragma omp target teams distribute parallel for map(to : x[0 : n]) map(tofrom : y[0 : n])
  for (int i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
}

int main(void) {
  static float x[N], y[N];
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();

  fill(x, y);
  saxpy(N, A, x, y);
  return report(y, on_host ? "the host" : "an offload device");
}
