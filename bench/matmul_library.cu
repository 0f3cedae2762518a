// yardstick: cuBLAS sgemm
#include "blas.cuh"

extern "C" {
#include "matmul.h"
}

// Column-major cuBLAS sees each matrix transposed, and c' = b' * a'.
void matmul(int m, int n, int k, const float *a, const float *b, float *c) {
  const float one = 1, zero = 0;
  CHECK(cublasSgemm(blas(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, on_device(b), n, on_device(a),
                    k, &zero, on_device(c), n));
  finish();
}
