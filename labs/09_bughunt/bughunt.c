// Each of the five routines has one bug, of a kind that people have really shipped. The
// arithmetic is right throughout. bughunt.h says what each routine must do.
#include "bughunt.h"

// TODO: "It damages the end of my recording."
void amplify(int n, int k, const float *x, float *y) {
  int first = k, end = n - k;
#pragma omp target teams distribute parallel for map(to : x[first : end]) map(from : y[first : end])
  for (int i = first; i < end; i++)
    y[i] = 2 * x[i];
}

// TODO: "No signal correlates with anything, not even with itself."
double correlate(int n, int k, const float *x) {
  double sum = 0;
#pragma omp target map(to : x[0 : n])
#pragma omp teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n - k; i++)
    sum += (double)x[i] * x[i + k];
  return sum;
}

// TODO: "It works on my laptop, and crashes on the cluster."
void mix(int n, int k, float **channels, float *y) {
#pragma omp target teams distribute parallel for map(to : channels[0 : k]) map(from : y[0 : n])
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int c = 0; c < k; c++)
      sum += channels[c][i];
    y[i] = sum / (float)k;
  }
}

static void set_taps(float *taps, int pass) {
  for (int t = 0; t < TAPS; t++)
    taps[t] = 1 / (float)(1 + pass + t);
}

// TODO: "The echoes have stopped fading since we added the data region."
void echo(int n, int k, const float *x, float *y) {
  float taps[TAPS];
  set_taps(taps, 0);
#pragma omp target data map(to : x[0 : n + TAPS - 1], taps) map(tofrom : y[0 : n])
  for (int pass = 0; pass < k; pass++) {
#pragma omp target teams distribute parallel for map(to : taps)
    for (int i = 0; i < n; i++)
      for (int t = 0; t < TAPS; t++)
        y[i] += taps[t] * x[i + t];
    set_taps(taps, pass + 1);
  }
}

// TODO: "Our test takes 10 steps and passes. A customer takes 11."
void smooth(int n, int k, float *y, float *scratch) {
  float *now = y, *next = scratch;
#pragma omp target data map(tofrom : y[0 : n]) map(alloc : scratch[0 : n])
  {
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
