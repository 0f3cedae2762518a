// The inputs and the check that the four versions of SAXPY share.
#ifndef EXAMPLE_SAXPY_H
#define EXAMPLE_SAXPY_H

#include <stdio.h>

enum { N = 1000003 };
static const float A = 3;

static void fill(float *x, float *y) {
  for (int i = 0; i < N; i++) {
    x[i] = (float)(1 + i % 100);
    y[i] = (float)(i % 7);
  }
}

// Small whole numbers are exact in a float. Returns the program's exit status.
static int report(const float *y, const char *device) {
  int wrong = 0;
  for (int i = 0; i < N; i++)
    wrong += y[i] != A * (float)(1 + i % 100) + (float)(i % 7);
  printf("%d of %d values wrong, on %s\n", wrong, N, device);
  return wrong != 0;
}

#endif
