#include "saxpy.h"
#include <stdlib.h>

__global__ void saxpy_kernel(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = a * x[i] + y[i];
}

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
    exit(1);
  }
}

static void saxpy(int n, float a, const float *x, float *y) {
  size_t bytes = n * sizeof(float);
  float *device_x, *device_y;
  check(cudaMalloc(&device_x, bytes));
  check(cudaMalloc(&device_y, bytes));
  check(cudaMemcpy(device_x, x, bytes, cudaMemcpyHostToDevice));
  check(cudaMemcpy(device_y, y, bytes, cudaMemcpyHostToDevice));
  saxpy_kernel<<<(n + 255) / 256, 256>>>(n, a, device_x, device_y);
  check(cudaGetLastError());
  check(cudaMemcpy(y, device_y, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(device_x));
  check(cudaFree(device_y));
}

int main(void) {
  static float x[N], y[N];
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));

  fill(x, y);
  saxpy(N, A, x, y);
  return report(y, device.name);
}
