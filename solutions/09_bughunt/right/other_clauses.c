// Each bug repaired in another way: whole arrays, a combined construct, a table of device
// addresses, `always`, and starting in the buffer that makes the last step end in `y`.
#include "bughunt.h"

#include <omp.h>

void amplify(int n, int k, const float *x, float *y) {
  int first = k, end = n - k;
#pragma omp target teams distribute parallel for map(to : x[0 : n]) map(tofrom : y[0 : n])
  for (int i = first; i < end; i++)
    y[i] = 2 * x[i];
}

double correlate(int n, int k, const float *x) {
  double sum = 0;
#pragma omp target teams distribute parallel for map(to : x[0 : n]) reduction(+ : sum)
  for (int i = 0; i < n - k; i++)
    sum += (double)x[i] * x[i + k];
  return sum;
}

void mix(int n, int k, float **channels, float *y) {
  int device = omp_get_default_device(), host = omp_get_initial_device();
  size_t bytes = n * sizeof(float);
  float *copies[k], **table = copies;
  for (int c = 0; c < k; c++) {
    table[c] = omp_target_alloc(bytes, device);
    omp_target_memcpy(table[c], channels[c], bytes, 0, 0, device, host);
  }
#pragma omp target teams distribute parallel for map(to : table[0 : k]) map(from : y[0 : n])
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int c = 0; c < k; c++)
      sum += table[c][i];
    y[i] = sum / (float)k;
  }
  for (int c = 0; c < k; c++)
    omp_target_free(table[c], device);
}

static void set_taps(float *taps, int pass) {
  for (int t = 0; t < TAPS; t++)
    taps[t] = 1 / (float)(1 + pass + t);
}

void echo(int n, int k, const float *x, float *y) {
  float taps[TAPS];
  set_taps(taps, 0);
#pragma omp target data map(to : x[0 : n + TAPS - 1], taps) map(tofrom : y[0 : n])
  for (int pass = 0; pass < k; pass++) {
#pragma omp target teams distribute parallel for map(always, to : taps)
    for (int i = 0; i < n; i++)
      for (int t = 0; t < TAPS; t++)
        y[i] += taps[t] * x[i + t];
    set_taps(taps, pass + 1);
  }
}

void smooth(int n, int k, float *y, float *scratch) {
  float *now = k % 2 ? scratch : y, *next = k % 2 ? y : scratch;
#pragma omp target data map(tofrom : y[0 : n]) map(alloc : scratch[0 : n])
  {
    if (k % 2) {
#pragma omp target teams distribute parallel for
      for (int i = 0; i < n; i++)
        scratch[i] = y[i];
    }
    for (int step = 0; step < k; step++) {
#pragma omp target teams distribute parallel for
      for (int i = 0; i < n; i++)
        next[i] = (now[i > 0 ? i - 1 : i] + 2 * now[i] + now[i < n - 1 ? i + 1 : i]) / 4;
      float *newest = next;
      next = now;
      now = newest;
    }
  }
}
