// yardstick: CUDA streams
#include "yardstick.cuh"

#include <algorithm>

// The header's pipeline_work is plain C. This makes it callable from a kernel.
#define inline __device__ inline
extern "C" {
#include "pipeline.h"
}
#undef inline

constexpr int THREADS = 256, STREAMS = 4;

static __global__ void work(size_t count, int rounds, float *slot) {
  size_t i = size_t(blockIdx.x) * THREADS + threadIdx.x;
  if (i < count)
    slot[i] = pipeline_work(slot[i], rounds);
}

void pipeline(size_t n, size_t chunk, int rounds, const float *in, float *out) {
  static Workspace workspace;
  static cudaStream_t streams[STREAMS];
  for (cudaStream_t &stream : streams)
    if (!stream)
      CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  float *slots = workspace.reserve<float>(STREAMS * chunk);

  for (size_t start = 0; start < n; start += chunk) {
    size_t count = std::min(chunk, n - start), s = start / chunk % STREAMS;
    float *slot = slots + s * chunk;
    CHECK(cudaMemcpyAsync(slot, in + start, count * sizeof(float), cudaMemcpyHostToDevice,
                          streams[s]));
    work<<<blocks_for(count, THREADS), THREADS, 0, streams[s]>>>(count, rounds, slot);
    CHECK(cudaMemcpyAsync(out + start, slot, count * sizeof(float), cudaMemcpyDeviceToHost,
                          streams[s]));
  }
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
