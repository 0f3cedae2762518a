// yardstick: cuBLAS dgeam
#include "blas.cuh"

extern "C" {
#include "transpose.h"
}

// To column-major cuBLAS, `in` is cols by rows and `out` is rows by cols.
void transpose(int rows, int cols, const double *in, double *out) {
  const double one = 1, zero = 0;
  double *result = on_device(out);
  CHECK(cublasDgeam(blas(), CUBLAS_OP_T, CUBLAS_OP_N, rows, cols, &one, on_device(in), cols, &zero,
                    result, rows, result, rows));
  finish();
}
