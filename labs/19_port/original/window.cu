// A sliding sum in CUDA: the original of `window` in port.h. examples/run builds and runs it.
#include <stdio.h>
#include <stdlib.h>

enum { RADIUS = 4, BLOCK = 128 };

// A block loads its part of `in` once, with RADIUS more on each side, and its threads share that.
__global__ void window_kernel(int n, const float *in, float *out) {
  __shared__ float tile[BLOCK + 2 * RADIUS];
  int first = blockIdx.x * BLOCK;

  for (int t = threadIdx.x; t < BLOCK + 2 * RADIUS; t += blockDim.x) {
    int i = first + t - RADIUS;
    tile[t] = i >= 0 && i < n ? in[i] : 0;
  }
  __syncthreads();

  int t = threadIdx.x;
  if (first + t < n) {
    float sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++)
      sum += tile[t + k];
    out[first + t] = sum;
  }
}

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
    exit(1);
  }
}

static void window(int n, const float *in, float *out) {
  size_t bytes = n * sizeof(float);
  float *device_in, *device_out;
  check(cudaMalloc(&device_in, bytes));
  check(cudaMalloc(&device_out, bytes));
  check(cudaMemcpy(device_in, in, bytes, cudaMemcpyHostToDevice));
  window_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(n, device_in, device_out);
  check(cudaGetLastError());
  check(cudaMemcpy(out, device_out, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(device_in));
  check(cudaFree(device_out));
}

int main(void) {
  enum { N = 100003 };
  static float in[N], out[N];
  for (int i = 0; i < N; i++)
    in[i] = 1 + i % 17;
  window(N, in, out);
  int wrong = 0;
  for (int i = 0; i < N; i++) {
    float sum = 0;
    for (int j = i - RADIUS; j <= i + RADIUS; j++)
      sum += j >= 0 && j < N ? in[j] : 0;
    wrong += out[i] != sum;
  }
  printf("%d of %d values wrong\n", wrong, N);
  return wrong != 0;
}
