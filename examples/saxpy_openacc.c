#include "saxpy.h"
#include <openacc.h>

int main(void) {
  static float x[N], y[N];
  int on_host = 1;
#pragma acc serial copyout(on_host)
  on_host = acc_on_device(acc_device_host);

  fill(x, y);
#pragma acc parallel loop gang vector copyin(x) copy(y)
  for (int i = 0; i < N; i++)
    y[i] = A * x[i] + y[i];
  return report(y, on_host ? "the host" : "an offload device");
}
