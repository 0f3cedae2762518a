#include "spmv.h"

// TODO: say what it takes to map a Csr: the struct, and the three arrays that it points to.

void spmv(const Csr *a, const double *x, double *y) {
  // TODO: spread the rows over the device's teams and threads, and map a, x and y.
  for (int i = 0; i < a->rows; i++) {
    double sum = 0;
    for (int k = a->row_start[i]; k < a->row_start[i + 1]; k++)
      sum += a->val[k] * x[a->col[k]];
    y[i] = sum;
  }
}
