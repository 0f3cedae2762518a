// As close to CUDA as OpenMP goes: device pointers, copies by hand, and team and thread numbers.
#include "port.h"

#include <omp.h>

double power(int n, int steps, const double *a, double *v, double *w) {
  double norm = 0;
#pragma omp target data map(to : a[0 : (size_t)n * n]) map(tofrom : v[0 : n]) map(alloc : w[0 : n])
  for (int step = 0; step < steps; step++) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++) {
      w[i] = 0;
      for (int j = n - 1; j >= 0; j--)
        w[i] += a[(size_t)i * n + j] * v[j];
    }
    norm = 0;
#pragma omp target teams distribute parallel for reduction(+ : norm)
    for (int i = 0; i < n; i++)
      norm += w[i];
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      v[i] = w[i] * (1 / norm);
  }
  return norm;
}

enum { BLOCK = 128 };

// OpenMP may grant fewer teams and threads than were asked for, so both levels stride.
static void launch(int n, const float *in, float *out) {
#pragma omp target teams num_teams((n + BLOCK - 1) / BLOCK) thread_limit(BLOCK)                    \
    is_device_ptr(in, out)
  {
    float tile[BLOCK + 2 * RADIUS];
#pragma omp parallel
    for (int first = omp_get_team_num() * BLOCK; first < n; first += omp_get_num_teams() * BLOCK) {
      int me = omp_get_thread_num(), threads = omp_get_num_threads();
      for (int t = me; t < BLOCK + 2 * RADIUS; t += threads) {
        int i = first + t - RADIUS;
        tile[t] = i >= 0 && i < n ? in[i] : 0;
      }
#pragma omp barrier
      for (int t = me; t < BLOCK && first + t < n; t += threads) {
        float sum = 0;
        for (int k = 0; k <= 2 * RADIUS; k++)
          sum += tile[t + k];
        out[first + t] = sum;
      }
#pragma omp barrier
    }
  }
}

void window(int n, const float *in, float *out) {
  int device = omp_get_default_device(), host = omp_get_initial_device();
  size_t bytes = n * sizeof(float);
  float *device_in = omp_target_alloc(bytes, device), *device_out = omp_target_alloc(bytes, device);
  omp_target_memcpy(device_in, in, bytes, 0, 0, device, host);
  launch(n, device_in, device_out);
  omp_target_memcpy(out, device_out, bytes, 0, 0, host, device);
  omp_target_free(device_in, device);
  omp_target_free(device_out, device);
}
