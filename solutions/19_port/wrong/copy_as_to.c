// OpenACC's `copy` goes both ways. Here v is only released.
#include "port.h"

double power(int n, int steps, const double *a, double *v, double *w) {
  double norm = 0;
#pragma omp target enter data map(to : a[0 : (size_t)n * n], v[0 : n]) map(alloc : w[0 : n])
  for (int step = 0; step < steps; step++) {
    norm = 0;
#pragma omp target teams distribute parallel for reduction(+ : norm)
    for (int i = 0; i < n; i++) {
      double sum = 0;
      for (int j = 0; j < n; j++)
        sum += a[(size_t)i * n + j] * v[j];
      w[i] = sum;
      norm += sum;
    }
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      v[i] = w[i] / norm; // expect: result-lost
  }
#pragma omp target exit data map(release : a[0 : (size_t)n * n], v[0 : n], w[0 : n])
  return norm;
}

void window(int n, const float *in, float *out) {
#pragma omp target teams distribute parallel for map(to : in[0 : n]) map(from : out[0 : n])
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = i - RADIUS; j <= i + RADIUS; j++)
      sum += j >= 0 && j < n ? in[j] : 0;
    out[i] = sum;
  }
}
