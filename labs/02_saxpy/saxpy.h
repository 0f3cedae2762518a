#ifndef SAXPY_H
#define SAXPY_H

#include <stddef.h>

// Sets y[i] = a * x[i] + y[i] for i = 0 .. n-1. n may be 0. x and y do not overlap.
void saxpy(size_t n, float a, const float *x, float *y);

#endif
