#ifndef MATMUL_H
#define MATMUL_H

#include <stddef.h>

// Sets c = a * b in single precision. The matrices are row-major and do not overlap: `a` is `m`
// by `k`, `b` is `k` by `n` and `c` is `m` by `n`, with every size at least 1. What `c` held
// before means nothing.
void matmul(int m, int n, int k, const float *a, const float *b, float *c);

#endif
