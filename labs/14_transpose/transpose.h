#ifndef TRANSPOSE_H
#define TRANSPOSE_H

#include <stddef.h>

// Sets out[j * rows + i] = in[i * cols + j]: `in` is a row-major matrix of `rows` by `cols`, both
// at least 1, and `out` is one of `cols` by `rows`. The arrays do not overlap.
void transpose(int rows, int cols, const double *in, double *out);

#endif
