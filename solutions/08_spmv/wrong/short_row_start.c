// `row_start` has one element more than there are rows.
#include "spmv.h"

#pragma omp declare mapper(const Csr m)                                                            \
    map(m, m.row_start[0 : m.rows], m.col[0 : m.nnz], m.val[0 : m.nnz])

void spmv(const Csr *a, const double *x, double *y) {
  int rows = a->rows, cols = a->cols;

#pragma omp target teams distribute parallel for map(to : a[0 : 1], x[0 : cols])                   \
    map(from : y[0 : rows])
  for (int i = 0; i < rows; i++) {
    double sum = 0;
    for (int k = a->row_start[i]; k < a->row_start[i + 1]; k++) // expect: out-of-section
      sum += a->val[k] * x[a->col[k]];
    y[i] = sum;
  }
}
