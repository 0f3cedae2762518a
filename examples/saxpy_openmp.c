#include "saxpy.h"
#include <omp.h>

int main(void) {
  static float x[N], y[N];
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();

  fill(x, y);
#pragma omp target teams distribute parallel for map(to : x) map(tofrom : y)
  for (int i = 0; i < N; i++)
    y[i] = A * x[i] + y[i];
  return report(y, on_host ? "the host" : "an offload device");
}
