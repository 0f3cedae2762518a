// A named mapper applies only where a clause asks for it. Here that is `enter data` and `exit
// data`.
#include "spmv.h"

#pragma omp declare mapper(deep : const Csr m)                                                     \
    map(m, m.row_start[0 : m.rows + 1], m.col[0 : m.nnz], m.val[0 : m.nnz])

void spmv(const Csr *a, const double *x, double *y) {
  int rows = a->rows, cols = a->cols;

#pragma omp target enter data map(mapper(deep), to : a[0 : 1])
#pragma omp target teams distribute parallel for map(to : x[0 : cols]) map(from : y[0 : rows])
  for (int i = 0; i < rows; i++) {
    double sum = 0;
    for (int k = a->row_start[i]; k < a->row_start[i + 1]; k++)
      sum += a->val[k] * x[a->col[k]];
    y[i] = sum;
  }
#pragma omp target exit data map(mapper(deep), release : a[0 : 1])
}
