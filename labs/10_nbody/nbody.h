#ifndef NBODY_H
#define NBODY_H

#include <stddef.h>

// Sets the squared softening length, above 0, for every later call of nbody. It is called before
// the first of them, and may be called again with another value.
void nbody_set_softening(float eps2);

// Computes the acceleration of each of `n` bodies, 0 or more, under the gravity of all of them.
// With d the vector from body i to body j, the acceleration of body i is the sum over all j of
//
//     mass[j] * d / (|d|^2 + eps2)^(3/2)
//
// The term for j = i is zero, so it needs no special case. Each array has `n` elements and none
// overlap. `ax`, `ay` and `az` are overwritten.
void nbody(int n, const float *x, const float *y, const float *z, const float *mass, float *ax,
           float *ay, float *az);

#endif
