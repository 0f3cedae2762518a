// What every yardstick shares. A yardstick has the signature of its lab's function and is given
// host pointers, whose arrays the runner has already mapped with OpenMP. It keeps handles and
// workspaces from one call to the next, and returns only when the device has finished.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

// From the OpenMP runtime of the program that loads the yardstick.
extern "C" void *omp_get_mapped_ptr(const void *pointer, int device);
extern "C" int omp_get_default_device(void);

// CUDA, cuBLAS and cuSPARSE all report success as 0.
#define CHECK(call) check_status(static_cast<int>(call), #call, __FILE__, __LINE__)

inline void check_status(int status, const char *call, const char *file, int line) {
  if (status == 0)
    return;
  std::fprintf(stderr, "%s:%d: %s failed with status %d\n", file, line, call, status);
  std::abort();
}

// The device's copy of a mapped array. An empty array has none, and gives a null pointer.
template <typename T> T *on_device(T *host) {
  return static_cast<T *>(omp_get_mapped_ptr(host, omp_get_default_device()));
}

inline void finish() {
  CHECK(cudaGetLastError());
  CHECK(cudaStreamSynchronize(nullptr));
}

__host__ __device__ inline unsigned blocks_for(size_t items, size_t per_block) {
  return static_cast<unsigned>((items + per_block - 1) / per_block);
}

// How many blocks of a kernel the device runs at once.
template <typename Kernel> int resident_blocks(Kernel kernel, int threads) {
  int device, multiprocessors, each;
  CHECK(cudaGetDevice(&device));
  CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, 0));
  return multiprocessors * each;
}

// Device memory that only ever grows, so that a timed call allocates nothing.
class Workspace {
public:
  template <typename T> T *reserve(size_t count) {
    if (count * sizeof(T) > bytes) {
      bytes = count * sizeof(T);
      CHECK(cudaFree(memory));
      CHECK(cudaMalloc(&memory, bytes));
    }
    return static_cast<T *>(memory);
  }

private:
  void *memory = nullptr;
  size_t bytes = 0;
};

// Waits for the device and returns one value from it, through page-locked memory.
template <typename T> T read_back(const T *device) {
  static T *host;
  if (!host)
    CHECK(cudaMallocHost(&host, sizeof(T)));
  CHECK(cudaMemcpyAsync(host, device, sizeof(T), cudaMemcpyDeviceToHost));
  finish();
  return *host;
}
