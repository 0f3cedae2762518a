// With no map type a map is `tofrom`, and the mapper passes that on to all three arrays.
// expect-anywhere: excess-transfer
#include "spmv.h"

#pragma omp declare mapper(Csr m)                                                                  \
    map(m, m.row_start[0 : m.rows + 1], m.col[0 : m.nnz], m.val[0 : m.nnz])

void spmv(const Csr *a, const double *x, double *y) {
  int rows = a->rows, cols = a->cols;
  Csr m = *a;

#pragma omp target teams distribute parallel for map(m) map(to : x[0 : cols])                      \
    map(from : y[0 : rows])
  for (int i = 0; i < rows; i++) {
    double sum = 0;
    for (int k = m.row_start[i]; k < m.row_start[i + 1]; k++)
      sum += m.val[k] * x[m.col[k]];
    y[i] = sum;
  }
}
