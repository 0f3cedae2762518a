#ifndef BUGHUNT_H
#define BUGHUNT_H

#include <stddef.h>

// Five routines from a signal-processing library. A signal has `n` samples, and n is at least 1.
// No two arrays overlap.

// Sets y[i] = 2 * x[i], except that the first k and the last k samples of `y` stay as they are.
// 2 * k is at most n.
void amplify(int n, int k, const float *x, float *y);

// Returns the sum of x[i] * x[i + k] for i = 0 .. n-k-1. k is from 0 to n.
double correlate(int n, int k, const float *x);

// Sets y[i] to the mean of channels[c][i] over the k channels, 1 or more. Each channel is a signal
// that was allocated by itself.
void mix(int n, int k, float **channels, float *y);

// Makes k passes, 0 or more. Pass p = 0 .. k-1 adds to each y[i] the sum of x[i + t] / (1 + p + t)
// for t = 0 .. TAPS-1. `x` has n + TAPS - 1 samples.
enum { TAPS = 4 };
void echo(int n, int k, const float *x, float *y);

// Takes k steps, 0 or more, and leaves the result in `y`. A step replaces each sample by
// (left + 2 * itself + right) / 4, all from before the step; a missing neighbour is the sample
// itself. `scratch` has n samples, which mean nothing before the call or after it.
void smooth(int n, int k, float *y, float *scratch);

#endif
