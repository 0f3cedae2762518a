// The struct stays on the host. The kernel gets its three arrays through plain pointers.
#include "spmv.h"

void spmv(const Csr *a, const double *x, double *y) {
  int rows = a->rows, cols = a->cols, nnz = a->nnz;
  const int *row_start = a->row_start, *col = a->col;
  const double *val = a->val;

#pragma omp target teams distribute parallel for map(to : row_start[0 : rows + 1], col[0 : nnz],   \
                                                         val[0 : nnz], x[0 : cols])                \
    map(from : y[0 : rows])
  for (int i = 0; i < rows; i++) {
    double sum = 0;
    for (int k = row_start[i]; k < row_start[i + 1]; k++)
      sum += val[k] * x[col[k]];
    y[i] = sum;
  }
}
