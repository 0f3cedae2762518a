#ifndef DOT_H
#define DOT_H

#include <stddef.h>

// The sum of x[i] * y[i] for i = 0 .. n-1, in any order. It is 0 if n is 0.
double dot(size_t n, const double *x, const double *y);

#endif
