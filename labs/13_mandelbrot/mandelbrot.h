#ifndef MANDELBROT_H
#define MANDELBROT_H

#include <stddef.h>

// Fills `counts`, a row-major picture of `rows` by `cols` pixels, both at least 1. The pixel in
// row i and column j stands for the complex number
//
//     c = (x0 + j * step) + (y0 + i * step) * I
//
// Starting from z = 0, repeat z = z * z + c for as long as |z|^2 <= 4, but at most `max_iter`
// times (1 or more). The pixel's count is how many times that was. Work in double precision.
void mandelbrot(int rows, int cols, double x0, double y0, double step, int max_iter, int *counts);

#endif
