// A deep copy with no mapper, as in OpenMP 4.5: the clause names each array through the struct.
#include "spmv.h"

void spmv(const Csr *a, const double *x, double *y) {
  int rows = a->rows, cols = a->cols, nnz = a->nnz;
  Csr m = *a;

#pragma omp target teams distribute parallel for map(to : m, m.row_start[0 : rows + 1],            \
                                                         m.col[0 : nnz], m.val[0 : nnz],           \
                                                         x[0 : cols]) map(from : y[0 : rows])
  for (int i = 0; i < rows; i++) {
    double sum = 0;
    for (int k = m.row_start[i]; k < m.row_start[i + 1]; k++)
      sum += m.val[k] * x[m.col[k]];
    y[i] = sum;
  }
}
