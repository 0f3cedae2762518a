#ifndef INTEGRATE_H
#define INTEGRATE_H

#include <stddef.h>

// The integral of 4 / (1 + t*t) from lo to hi, by the midpoint rule with n >= 1 equal steps.
// From 0 to 1 it tends to pi.
double integrate(double lo, double hi, size_t n);

#endif
