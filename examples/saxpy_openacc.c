#include "saxpy.h"
#include <openacc.h>

static void saxpy(int n, float a, const float *x, float *y) {
#pragma acc parallel loop gang vector copyin(x[0 : n]) copy(y[0 : n])
  for (int i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
}

int main(void) {
  static float x[N], y[N];
  int on_host = 1;
#pragma acc serial copyout(on_host)
  on_host = acc_on_device(acc_device_host);

  fill(x, y);
  saxpy(N, A, x, y);
  return report(y, on_host ? "the host" : "an offload device");
}
