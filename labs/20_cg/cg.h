#ifndef CG_H
#define CG_H

#include <stddef.h>

// Solves A x = b by conjugate gradients with no preconditioner, starting from x = 0. What `x` held
// before means nothing.
//
// A is `n` by `n` (at least 1), symmetric and positive definite, in compressed sparse row form:
// row i holds val[k] in column col[k], for k from row_start[i] up to, but not including,
// row_start[i + 1].
//
// Before each iteration, it stops if the residual r that the method updates has |r| <= tol * |b|
// in the Euclidean norm, or if `max_iter` iterations are done. It returns how many were done.
// `work` has 3 * n elements, and its contents mean nothing before or after.
int cg(int n, const int *row_start, const int *col, const double *val, const double *b, double *x,
       double *work, double tol, int max_iter);

#endif
