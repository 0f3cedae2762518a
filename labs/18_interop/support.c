// The library behind blas_sgemm: cuBLAS in a GPU build, CBLAS otherwise. lab.cmake finds them.
#include "interop.h"

// All of this is host code, and the libraries' headers are not written for a GPU's compiler.
#ifndef __NVPTX__
#include "offlab/library.h"

#ifdef WITH_CUBLAS
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static void require_success(int status, const char *call) {
  if (status != 0) {
    fprintf(stderr, "blas_sgemm: %s failed with status %d\n", call, status);
    abort();
  }
}

static void multiply(BlasPrecision precision, int m, int n, int k, const float *a, const float *b,
                     float *c) {
  static cublasHandle_t handle;
  const float one = 1, zero = 0;
  // OpenMP and CUDA number the GPUs alike, and share each one's primary context, so its addresses.
  require_success(cudaSetDevice(omp_get_default_device()), "cudaSetDevice");
  if (!handle)
    require_success(cublasCreate(&handle), "cublasCreate");
  cublasMath_t math = precision == BLAS_TF32 ? CUBLAS_TF32_TENSOR_OP_MATH : CUBLAS_DEFAULT_MATH;
  require_success(cublasSetMathMode(handle, math), "cublasSetMathMode");
  // cuBLAS is column-major, so it sees each matrix transposed, and c' = b' * a'.
  require_success(
      cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n),
      "cublasSgemm");
  // OpenMP's next kernel or copy is on another stream, and would not wait for this one.
  require_success(cudaStreamSynchronize(0), "cudaStreamSynchronize");
}
#else
#include <cblas.h>

static void multiply(BlasPrecision precision, int m, int n, int k, const float *a, const float *b,
                     float *c) {
  (void)precision;
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a, k, b, n, 0, c, n);
}
#endif

static size_t multiply_adds;

void blas_sgemm(BlasPrecision precision, int m, int n, int k, const float *a, const float *b,
                float *c) {
  offlab_library_reads("a", a, sizeof *a * m * k);
  offlab_library_reads("b", b, sizeof *b * k * n);
  offlab_library_writes("c", c, sizeof *c * m * n);
  offlab_library_begin();
  multiply(precision, m, n, k, a, b, c);
  offlab_library_end();
  multiply_adds += (size_t)m * n * k;
}

size_t blas_multiply_adds(void) {
  return multiply_adds;
}
#endif
