// `x` is mapped with the length of `y`, which is right only for a square matrix.
#include "spmv.h"

// From here on, mapping a Csr maps its arrays too, and points the device's copy at them. Clang 19
// applies a mapper only to exactly its type, so the `const` matters.
#pragma omp declare mapper(const Csr m)                                                            \
    map(m, m.row_start[0 : m.rows + 1], m.col[0 : m.nnz], m.val[0 : m.nnz])

void spmv(const Csr *a, const double *x, double *y) {
  int rows = a->rows;

#pragma omp target teams distribute parallel for map(to : a[0 : 1], x[0 : rows])                   \
    map(from : y[0 : rows])
  for (int i = 0; i < rows; i++) {
    double sum = 0;
    for (int k = a->row_start[i]; k < a->row_start[i + 1]; k++)
      sum += a->val[k] * x[a->col[k]]; // expect: out-of-section
    y[i] = sum;
  }
}
