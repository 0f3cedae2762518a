#ifndef MULTIDEVICE_H
#define MULTIDEVICE_H

#include <stddef.h>

// Takes `steps` steps, 0 or more, of diffusion along a rod of `n` cells, at least 3. A step sets
// every inner cell from the old values:
//
//     u[i] = (u[i - 1] + 2 * u[i] + u[i + 1]) / 4
//
// The two end cells never change. The result is in `u`. `scratch` is as large as `u`, and its
// contents mean nothing before or after.
//
// Every device takes a share of the rod. There may be only one, or more than there are inner cells.
void diffuse(size_t n, int steps, double *u, double *scratch);

#endif
