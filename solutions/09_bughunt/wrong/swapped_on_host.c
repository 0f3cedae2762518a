// In smooth, the copy after an odd number of steps is made on the host, from a buffer that never
// came back.
#include "bughunt.h"

void amplify(int n, int k, const float *x, float *y) {
  int first = k, end = n - k;
#pragma omp target teams distribute parallel for map(to : x[first : end - first])                  \
    map(from : y[first : end - first])
  for (int i = first; i < end; i++)
    y[i] = 2 * x[i];
}

double correlate(int n, int k, const float *x) {
  double sum = 0;
#pragma omp target map(to : x[0 : n]) map(tofrom : sum)
#pragma omp teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n - k; i++)
    sum += (double)x[i] * x[i + k];
  return sum;
}

void mix(int n, int k, float **channels, float *y) {
#pragma omp target enter data map(to : channels[0 : k])
  for (int c = 0; c < k; c++) {
#pragma omp target enter data map(to : channels[c][0 : n])
  }
#pragma omp target teams distribute parallel for map(from : y[0 : n])
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int c = 0; c < k; c++)
      sum += channels[c][i];
    y[i] = sum / (float)k;
  }
  for (int c = 0; c < k; c++) {
#pragma omp target exit data map(release : channels[c][0 : n])
  }
#pragma omp target exit data map(delete : channels[0 : k])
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
#pragma omp target update to(taps)
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      for (int t = 0; t < TAPS; t++)
        y[i] += taps[t] * x[i + t];
    set_taps(taps, pass + 1);
  }
}

void smooth(int n, int k, float *y, float *scratch) {
  float *now = y, *next = scratch;
#pragma omp target data map(tofrom : y[0 : n]) map(alloc : scratch[0 : n])
  {
    for (int step = 0; step < k; step++) {
#pragma omp target teams distribute parallel for
      for (int i = 0; i < n; i++)
        // expect-below: result-lost
        next[i] = (now[i > 0 ? i - 1 : i] + 2 * now[i] + now[i < n - 1 ? i + 1 : i]) / 4;
      float *newest = next;
      next = now;
      now = newest;
    }
  }
  if (now != y)
    for (int i = 0; i < n; i++)
      y[i] = now[i];
}
