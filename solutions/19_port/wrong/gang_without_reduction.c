// The reduction over the vector lanes is ported, and the one over the gangs is not.
#include "port.h"

double power(int n, int steps, const double *a, double *v, double *w) {
  double norm = 0;
#pragma omp target data map(to : a[0 : (size_t)n * n]) map(tofrom : v[0 : n]) map(alloc : w[0 : n])
  for (int step = 0; step < steps; step++) {
    norm = 0;
#pragma omp target teams distribute map(tofrom : norm) // gang
    for (int i = 0; i < n; i++) {
      double sum = 0;
#pragma omp parallel for reduction(+ : sum) // vector
      for (int j = 0; j < n; j++)
        sum += a[(size_t)i * n + j] * v[j];
      w[i] = sum;
      norm += sum; // expect: race
    }
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      v[i] = w[i] / norm;
  }
  return norm;
}

enum { BLOCK = 128 };

void window(int n, const float *in, float *out) {
#pragma omp target teams distribute thread_limit(BLOCK) map(to : in[0 : n]) map(from : out[0 : n])
  for (int first = 0; first < n; first += BLOCK) {
    float tile[BLOCK + 2 * RADIUS]; // __shared__
#pragma omp parallel
    {
#pragma omp for
      for (int t = 0; t < BLOCK + 2 * RADIUS; t++) {
        int i = first + t - RADIUS;
        tile[t] = i >= 0 && i < n ? in[i] : 0;
      }
      // The barrier that ends the loop above is __syncthreads().
#pragma omp for
      for (int t = 0; t < BLOCK; t++) {
        if (first + t < n) {
          float sum = 0;
          for (int k = 0; k <= 2 * RADIUS; k++)
            sum += tile[t + k];
          out[first + t] = sum;
        }
      }
    }
  }
}
