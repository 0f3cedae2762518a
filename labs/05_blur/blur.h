#ifndef BLUR_H
#define BLUR_H

#include <stddef.h>

// Blurs a row-major picture of `rows` by `cols` pixels, both at least 1. Each pixel of `out` is
// the weighted sum of the 3 by 3 pixels of `in` around it:
//
//     1 2 1
//     2 4 2   divided by 16
//     1 2 1
//
// A neighbour beyond an edge is the nearest pixel inside the picture. The arrays do not overlap.
void blur(int rows, int cols, const float *in, float *out);

#endif
