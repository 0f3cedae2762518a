#include "nbody.h"

#include <math.h>

// TODO: device code needs this variable and this function.
float softening;

// What a body of this mass, at this squared distance, multiplies its direction d by.
static float strength(float mass, float squared) {
  return (float)(mass / pow(squared + softening, 1.5));
}

void nbody_set_softening(float eps2) {
  softening = eps2;
  // TODO: the device has a copy of its own.
}

void nbody(int n, const float *x, const float *y, const float *z, const float *mass, float *ax,
           float *ay, float *az) {
  // TODO: give each body a thread on the device. Once that passes, make `strength` cheaper.
  for (int i = 0; i < n; i++) {
    float sum_x = 0, sum_y = 0, sum_z = 0;
    for (int j = 0; j < n; j++) {
      float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
      float scale = strength(mass[j], dx * dx + dy * dy + dz * dz);
      sum_x += scale * dx;
      sum_y += scale * dy;
      sum_z += scale * dz;
    }
    ax[i] = sum_x;
    ay[i] = sum_y;
    az[i] = sum_z;
  }
}
