// yardstick: cuSPARSE SpMV
#include "yardstick.cuh"

#include <cusparse.h>

extern "C" {
#include "spmv.h"
}

// The lab's matrix is new in every call, so there is no preprocessing to reuse.
void spmv(const Csr *a, const double *x, double *y) {
  static Workspace scratch;
  static cusparseHandle_t handle;
  if (!handle)
    CHECK(cusparseCreate(&handle));

  cusparseSpMatDescr_t matrix;
  cusparseConstDnVecDescr_t in;
  cusparseDnVecDescr_t out;
  CHECK(cusparseCreateCsr(&matrix, a->rows, a->cols, a->nnz, on_device(a->row_start),
                          on_device(a->col), on_device(a->val), CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  CHECK(cusparseCreateConstDnVec(&in, a->cols, on_device(x), CUDA_R_64F));
  CHECK(cusparseCreateDnVec(&out, a->rows, on_device(y), CUDA_R_64F));

  const double one = 1, zero = 0;
  size_t bytes = 0;
  CHECK(cusparseSpMV_bufferSize(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in, &zero,
                                out, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
  CHECK(cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in, &zero, out,
                     CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, scratch.reserve<char>(bytes)));
  finish();

  CHECK(cusparseDestroyDnVec(out));
  CHECK(cusparseDestroyDnVec(in));
  CHECK(cusparseDestroySpMat(matrix));
}
