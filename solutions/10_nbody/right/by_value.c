// No global on the device: the softening travels as a scalar. The sums are in double.
#include "nbody.h"

#include <math.h>

static float softening;

// What a body of this mass, at this softened squared distance, multiplies its direction d by.
static double strength(double mass, double squared) {
  return mass / (squared * sqrt(squared));
}

void nbody_set_softening(float eps2) {
  softening = eps2;
}

void nbody(int n, const float *x, const float *y, const float *z, const float *mass, float *ax,
           float *ay, float *az) {
  float eps2 = softening;
#pragma omp target teams distribute parallel for map(to : x[0 : n], y[0 : n], z[0 : n],            \
                                                         mass[0 : n])                              \
    map(from : ax[0 : n], ay[0 : n], az[0 : n])
  for (int i = 0; i < n; i++) {
    double sum_x = 0, sum_y = 0, sum_z = 0;
    for (int j = 0; j < n; j++) {
      float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
      double scale = strength(mass[j], dx * dx + dy * dy + dz * dz + eps2);
      sum_x += scale * dx;
      sum_y += scale * dy;
      sum_z += scale * dz;
    }
    ax[i] = (float)sum_x;
    ay[i] = (float)sum_y;
    az[i] = (float)sum_z;
  }
}
