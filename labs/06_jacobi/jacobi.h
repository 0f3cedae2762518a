#ifndef JACOBI_H
#define JACOBI_H

#include <stddef.h>

// `grid` is row-major, at least 3 by 3, and its border is fixed. A sweep sets every inner point to
// the mean of its four old neighbours. Sweeping stops after the first sweep whose largest change
// is at most `tol`, or after `max_sweeps` >= 1. Returns the number of sweeps, with the result in
// `grid`. `scratch` is as large as `grid`, and its contents mean nothing before or after.
int jacobi(int rows, int cols, double *grid, double *scratch, double tol, int max_sweeps);

#endif
