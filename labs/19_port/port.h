#ifndef PORT_H
#define PORT_H

#include <stddef.h>

// From original/power.c, in OpenACC. Takes `steps` steps, at least 1, of the power method:
//
//     w = a * v        norm = the sum of w        v = w / norm
//
// and returns the last `norm`, which tends to the largest eigenvalue of `a`. `a` is row-major and
// `n` by `n`, at least 1. The elements of `a` and `v` are positive. `w` has `n` elements, and its
// contents mean nothing before or after.
double power(int n, int steps, const double *a, double *v, double *w);

enum { RADIUS = 4 };

// From original/window.cu, in CUDA. Sets out[i] to the sum of in[i - RADIUS] .. in[i + RADIUS], for
// `n` elements, at least 1. What lies outside `in` counts as 0. The arrays do not overlap.
void window(int n, const float *in, float *out);

#endif
