#ifndef TREESUM_H
#define TREESUM_H

#include <stddef.h>

// Returns the sum of the `n` elements of `x`, added in any order; 0 when `n` is 0.
// The answer uses no `reduction` clause, no atomics, no `critical` and no locks.
double treesum(size_t n, const double *x);

#endif
