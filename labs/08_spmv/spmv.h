#ifndef SPMV_H
#define SPMV_H

#include <stddef.h>

// A sparse matrix in compressed sparse row form. Row i holds the value val[k] in column col[k],
// for k from row_start[i] up to, but not including, row_start[i + 1]. A row may be empty.
typedef struct {
  int rows, cols; // at least 1
  int nnz;        // how many values are stored; may be 0
  int *row_start; // rows + 1 elements, rising from 0 to nnz
  int *col;       // nnz elements
  double *val;    // nnz elements
} Csr;

// Sets y = a * x. `x` has a->cols elements and `y` has a->rows; an empty row gives 0.
// The matrix, its pointers included, and `x` are left as they were.
void spmv(const Csr *a, const double *x, double *y);

#endif
