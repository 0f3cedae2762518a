// yardstick: CUDA kernel
#include "run.cuh"
#include "yardstick.cuh"

#include <utility>

extern "C" {
#include "heat.h"
}

constexpr int THREADS = 128, STRIP = 2;

// A thread takes a patch WIDTH points wide and STRIP high.
template <int WIDTH>
static __global__ void step(int rows, int cols, float alpha, const float *__restrict__ now,
                            float *__restrict__ next) {
  int j = (blockIdx.x * THREADS + threadIdx.x) * WIDTH, top = 1 + blockIdx.y * STRIP;
  if (j >= cols)
    return;
  Run<WIDTH> run[STRIP + 2];
  float west[STRIP + 2], east[STRIP + 2];
#pragma unroll
  for (int k = 0; k < STRIP + 2; k++) {
    const float *row = now + size_t(min(top + k - 1, rows - 1)) * cols;
    run[k] = Run<WIDTH>::load(row + j);
    west[k] = row[max(j - 1, 0)];
    east[k] = row[min(j + WIDTH, cols - 1)];
  }
#pragma unroll
  for (int k = 1; k <= STRIP; k++) {
    Run<WIDTH> result = run[k];
    for (int q = 0; q < WIDTH; q++) {
      float around = run[k - 1].at[q] + run[k + 1].at[q] + run[k].before(q, west[k]) +
                     run[k].after(q, east[k]);
      if (j + q > 0 && j + q < cols - 1)
        result.at[q] += alpha * (around - 4 * run[k].at[q]);
    }
    if (top + k < rows)
      result.store(next + size_t(top + k - 1) * cols + j);
  }
}

// The runner keeps both buffers mapped, so opening and closing move nothing, as in OpenMP.
void heat_open(Plate *) {}

void heat_step(Plate *plate, int steps) {
  int width = plate->cols % 4 == 0 ? 4 : 1;
  auto kernel = width == 4 ? step<4> : step<1>;
  dim3 grid(blocks_for(plate->cols / width, THREADS), blocks_for(plate->rows - 2, STRIP));
  for (int s = 0; s < steps; s++) {
    kernel<<<grid, THREADS>>>(plate->rows, plate->cols, plate->alpha, on_device(plate->now),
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
