// yardstick: CUDA kernel
#include "strip.cuh"
#include "yardstick.cuh"

#include <utility>

extern "C" {
#include "heat.h"
}

constexpr int THREADS = 256, STRIP = 8;

static __global__ void step(int rows, int cols, float alpha, const float *__restrict__ now,
                            float *__restrict__ next) {
  int j = blockIdx.x * THREADS + threadIdx.x, top = 1 + blockIdx.y * STRIP;
  if (j == 0 || j >= cols - 1)
    return;
  Strip<float, STRIP> strip(now, rows, cols, top, j);
#pragma unroll
  for (int k = 0; k < STRIP; k++) {
    float value = strip.centre(k) + alpha * (strip.neighbours(k) - 4 * strip.centre(k));
    if (top + k < rows - 1)
      next[size_t(top + k) * cols + j] = value;
  }
}

// The runner keeps both buffers mapped, so opening and closing move nothing, as in OpenMP.
void heat_open(Plate *) {}

void heat_step(Plate *plate, int steps) {
  dim3 grid(blocks_for(plate->cols, THREADS), blocks_for(plate->rows - 2, STRIP));
  for (int s = 0; s < steps; s++) {
    step<<<grid, THREADS>>>(plate->rows, plate->cols, plate->alpha, on_device(plate->now),
                            on_device(plate->next));
    std::swap(plate->now, plate->next);
  }
}

void heat_peek(Plate *plate, int row) {
  float *host = plate->now + size_t(row) * plate->cols;
  CHECK(cudaMemcpy(host, on_device(host), plate->cols * sizeof(float), cudaMemcpyDeviceToHost));
}

void heat_close(Plate *) {
  finish();
}
