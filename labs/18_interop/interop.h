#ifndef INTEROP_H
#define INTEROP_H

#include <stddef.h>

// Runs two layers of a neural network on `batch` samples:
//
//     hidden = max(0, x * w1 + bias)      bias[j] is added to every element of column j
//     y      = hidden * w2
//
// The matrices are row-major and do not overlap, and every size is at least 1:
//
//     x, y     batch by features          w1   features by neurons
//     hidden   batch by neurons           w2   neurons by features
//
// blas_sgemm must do both products. `hidden` means nothing before or after, and `y` nothing before.
void network(int batch, int features, int neurons, const float *x, const float *w1,
             const float *bias, const float *w2, float *hidden, float *y);

// BLAS_TF32 lets tensor cores round the inputs to 11 significant bits. A CPU ignores it.
typedef enum { BLAS_FP32, BLAS_TF32 } BlasPrecision;

// Provided, in support.c. Sets c = a * b with cuBLAS on a GPU, and with CBLAS on the CPU device.
// `a` is `m` by `k`, `b` is `k` by `n` and `c` is `m` by `n`, all row-major. Call it on the host,
// with addresses on the default device. It returns when `c` is ready.
void blas_sgemm(BlasPrecision precision, int m, int n, int k, const float *a, const float *b,
                float *c);

// Provided. How many multiply-adds blas_sgemm has done so far.
size_t blas_multiply_adds(void);

#endif
