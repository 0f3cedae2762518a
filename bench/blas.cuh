#pragma once

#include "yardstick.cuh"

#include <cublas_v2.h>

// The default math mode keeps FP32 as FP32: it never rounds to TF32 for the tensor cores.
inline cublasHandle_t blas() {
  static cublasHandle_t handle;
  if (!handle)
    CHECK(cublasCreate(&handle));
  return handle;
}
