#include "port.h"

// TODO: port the directives of original/power.c. Move no more data than it does.
double power(int n, int steps, const double *a, double *v, double *w) {
  double norm = 0;
  for (int step = 0; step < steps; step++) {
    norm = 0;
    for (int i = 0; i < n; i++) {
      double sum = 0;
      for (int j = 0; j < n; j++)
        sum += a[(size_t)i * n + j] * v[j];
      w[i] = sum;
      norm += sum;
    }
    for (int i = 0; i < n; i++)
      v[i] = w[i] / norm;
  }
  return norm;
}

// TODO: port the kernel of original/window.cu, and the copies around it.
void window(int n, const float *in, float *out) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = i - RADIUS; j <= i + RADIUS; j++)
      sum += j >= 0 && j < n ? in[j] : 0;
    out[i] = sum;
  }
}
