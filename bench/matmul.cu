// yardstick: CUDA kernel
#include "run.cuh"
#include "yardstick.cuh"

extern "C" {
#include "matmul.h"
}

// The tuned solution's algorithm, for matrices that its tiles fit exactly.
constexpr int ROWS = 256, COLS = 128, DEPTH = 8, MY_ROWS = 16, MY_COLS = 8;
constexpr int DOWN = ROWS / MY_ROWS, ACROSS = COLS / MY_COLS, THREADS = DOWN * ACROSS;
constexpr int A_QUADS = ROWS * DEPTH / 4 / THREADS, B_QUADS = DEPTH * COLS / 4 / THREADS;

using Quad = Run<4>;

struct Tiles {
  Quad a[DEPTH][ROWS / 4 + 1], b[DEPTH][COLS / 4];
};

struct Share {
  Quad a[A_QUADS], b[B_QUADS];

  // `from_a` and `from_b` are the first elements of the two tiles.
  __device__ void fetch(const float *from_a, const float *from_b, int n, int k) {
    unsigned me = threadIdx.x;
    for (int s = 0; s < A_QUADS; s++)
      a[s] =
          Quad::load(from_a + (me / (DEPTH / 4) + s * ROWS / A_QUADS) * k + me % (DEPTH / 4) * 4);
    for (int s = 0; s < B_QUADS; s++)
      b[s] = Quad::load(from_b + (me / (COLS / 4) + s * DEPTH / B_QUADS) * n + me % (COLS / 4) * 4);
  }

  __device__ void publish(Tiles &tiles) const {
    unsigned me = threadIdx.x, i = me / (DEPTH / 4), p = me % (DEPTH / 4) * 4;
    for (int s = 0; s < A_QUADS; s++)
      for (int q = 0; q < 4; q++)
        tiles.a[p + q][i / 4 + s * ROWS / A_QUADS / 4].at[i % 4] = a[s].at[q];
    for (int s = 0; s < B_QUADS; s++)
      tiles.b[me / (COLS / 4) + s * DEPTH / B_QUADS][me % (COLS / 4)] = b[s];
    __syncthreads();
  }
};

struct Factors {
  Quad a[MY_ROWS / 4], b[MY_COLS / 4];

  __device__ Factors(const Tiles &tiles, int p, unsigned y, unsigned x) {
    for (int i = 0; i < MY_ROWS / 4; i++)
      a[i] = tiles.a[p][y + i * DOWN];
    for (int j = 0; j < MY_COLS / 4; j++)
      b[j] = tiles.b[p][x + j * ACROSS];
  }
};

static __global__ void __launch_bounds__(THREADS)
    multiply(int n, int k, const float *__restrict__ a, const float *__restrict__ b, float *c) {
  __shared__ Tiles tiles[2];
  unsigned me = threadIdx.x, x = me % 8 + me / (8 * DOWN) * 8, y = me / 8 % DOWN;
  a += size_t(blockIdx.y) * ROWS * k;
  b += blockIdx.x * COLS;
  c += size_t(blockIdx.y) * ROWS * n + blockIdx.x * COLS;

  Quad sum[MY_ROWS][MY_COLS / 4] = {};
  Share share;
  share.fetch(a, b, n, k);
  share.publish(tiles[0]);
  Factors next(tiles[0], 0, y, x);
  for (int depth = DEPTH, turn = 0; depth <= k; depth += DEPTH) {
    if (depth < k)
      share.fetch(a + depth, b + size_t(depth) * n, n, k);
#pragma unroll
    for (int p = 1; p <= DEPTH; p++) {
      if (p == DEPTH)
        share.publish(tiles[turn ^= 1]);
      Factors now = next;
      next = Factors(tiles[turn], p % DEPTH, y, x);
#pragma unroll
      for (int e = 0; e < MY_ROWS * MY_COLS; e++) {
        int i = e / MY_COLS, j = e % MY_COLS;
        sum[i][j / 4].at[j % 4] += now.a[i / 4].at[i % 4] * now.b[j / 4].at[j % 4];
      }
    }
  }

#pragma unroll
  for (int i = 0; i < MY_ROWS; i++)
    for (int j = 0; j < MY_COLS / 4; j++)
      sum[i][j].store(c + ((y + i / 4 * DOWN) * 4 + i % 4) * n + (x + j * ACROSS) * 4);
}

void matmul(int m, int n, int k, const float *a, const float *b, float *c) {
  CHECK(m % ROWS || n % COLS || k % DEPTH);
  multiply<<<dim3(n / COLS, m / ROWS), THREADS>>>(n, k, on_device(a), on_device(b), on_device(c));
  finish();
}
