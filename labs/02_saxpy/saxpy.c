#include "saxpy.h"

void saxpy(size_t n, float a, const float *x, float *y) {
  // TODO: run this loop on the device, spread over teams and over their threads.
  // TODO: say which data must travel to the device, and which must come back.
  for (size_t i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
}
