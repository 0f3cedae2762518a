// Repairs that take away the chance of the bug: offset pointers, one channel at a time, taps that
// are never left on the device, and a result that is copied on the host.
#include "bughunt.h"

#include <string.h>

void amplify(int n, int k, const float *x, float *y) {
  int count = n - 2 * k;
  x += k;
  y += k;
#pragma omp target teams distribute parallel for map(to : x[0 : count]) map(from : y[0 : count])
  for (int i = 0; i < count; i++)
    y[i] = 2 * x[i];
}

double correlate(int n, int k, const float *x) {
  double sum = 0;
#pragma omp target map(to : x[0 : n]) defaultmap(tofrom : scalar)
#pragma omp teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n - k; i++)
    sum += (double)x[i] * x[i + k];
  return sum;
}

void mix(int n, int k, float **channels, float *y) {
#pragma omp target data map(from : y[0 : n])
  for (int c = 0; c < k; c++) {
    const float *x = channels[c];
#pragma omp target teams distribute parallel for map(to : x[0 : n])
    for (int i = 0; i < n; i++)
      y[i] = (c == 0 ? 0 : y[i]) + x[i] / (float)k;
  }
}

static void set_taps(float *taps, int pass) {
  for (int t = 0; t < TAPS; t++)
    taps[t] = 1 / (float)(1 + pass + t);
}

void echo(int n, int k, const float *x, float *y) {
  float taps[TAPS];
  set_taps(taps, 0);
#pragma omp target data map(to : x[0 : n + TAPS - 1]) map(tofrom : y[0 : n])
  for (int pass = 0; pass < k; pass++) {
#pragma omp target teams distribute parallel for map(to : taps)
    for (int i = 0; i < n; i++)
      for (int t = 0; t < TAPS; t++)
        y[i] += taps[t] * x[i + t];
    set_taps(taps, pass + 1);
  }
}

void smooth(int n, int k, float *y, float *scratch) {
  float *now = y, *next = scratch;
#pragma omp target data map(to : y[0 : n]) map(alloc : scratch[0 : n])
  {
    for (int step = 0; step < k; step++) {
#pragma omp target teams distribute parallel for
      for (int i = 0; i < n; i++)
        next[i] = (now[i > 0 ? i - 1 : i] + 2 * now[i] + now[i < n - 1 ? i + 1 : i]) / 4;
      float *newest = next;
      next = now;
      now = newest;
    }
#pragma omp target update from(now[0 : n])
  }
  if (now != y)
    memcpy(y, now, n * sizeof *y);
}
