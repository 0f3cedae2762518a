// A matrix product with tiles in team memory, blocks in registers, 16-byte accesses and double
// buffering. tuning.md shows what each idea gained.
#include "matmul.h"

#include <omp.h>
#include <stdbool.h>
#include <stdint.h>

// A team computes ROWS by COLS of c, DEPTH terms at a time, and a thread MY_ROWS by MY_COLS of
// that.
enum { ROWS = 256, COLS = 128, DEPTH = 8, MY_ROWS = 16, MY_COLS = 8 };
enum { DOWN = ROWS / MY_ROWS, ACROSS = COLS / MY_COLS, THREADS = DOWN * ACROSS };
enum { A_QUADS = ROWS * DEPTH / 4 / THREADS, B_QUADS = DEPTH * COLS / 4 / THREADS };

// The alignment lets a GPU thread move four floats with one instruction.
typedef struct {
  _Alignas(16) float at[4];
} Quad;

// The tile of a is kept transposed, so that a thread's rows lie side by side. The extra quad
// spreads the transposing stores over the memory banks.
typedef struct {
  Quad a[DEPTH][ROWS / 4 + 1], b[DEPTH][COLS / 4];
} Tiles;

// One thread's share of the tiles, on its way from device memory.
typedef struct {
  Quad a[A_QUADS], b[B_QUADS];
} Share;

typedef struct {
  int m, n, k;
  const float *a, *b;
  float *c;
  int top, left; // of the team's part of c
} Job;

#pragma omp declare target
static void one_element(Job job, int i, int j) {
  float sum = 0;
  for (int p = 0; p < job.k; p++)
    sum += job.a[(size_t)i * job.k + p] * job.b[(size_t)p * job.n + j];
  job.c[(size_t)i * job.n + j] = sum;
}

// Whether no tile of this team crosses an edge, and all of their quads are aligned.
static bool is_regular(Job job) {
  return job.top + ROWS <= job.m && job.left + COLS <= job.n && job.k % DEPTH == 0 &&
         job.n % 4 == 0 &&
         ((uintptr_t)job.a | (uintptr_t)job.b | (uintptr_t)job.c) % sizeof(Quad) == 0;
}

// Four elements of a row, from (i, j) on. Those outside the matrix are 0, which adds nothing.
static Quad load_quad(const float *matrix, int rows, int cols, int i, int j, bool regular) {
  size_t first = (size_t)i * cols + j;
  if (regular)
    return *(const Quad *)(matrix + first);
  Quad quad;
  for (int q = 0; q < 4; q++)
    quad.at[q] = i < rows && j + q < cols ? matrix[first + q] : 0;
  return quad;
}

static void store_quad(Job job, int i, int j, Quad quad, bool regular) {
  size_t first = (size_t)i * job.n + j;
  if (regular)
    *(Quad *)(job.c + first) = quad;
  else
    for (int q = 0; q < 4; q++)
      if (i < job.m && j + q < job.n)
        job.c[first + q] = quad.at[q];
}

static void fetch(Share *share, Job job, int depth, unsigned me, bool regular) {
  for (unsigned s = 0; s < A_QUADS; s++) {
    int i = (int)(me / (DEPTH / 4) + s * (ROWS / A_QUADS)), p = (int)(me % (DEPTH / 4) * 4);
    share->a[s] = load_quad(job.a, job.m, job.k, job.top + i, depth + p, regular);
  }
  for (unsigned s = 0; s < B_QUADS; s++) {
    int p = (int)(me / (COLS / 4) + s * (DEPTH / B_QUADS)), j = (int)(me % (COLS / 4) * 4);
    share->b[s] = load_quad(job.b, job.k, job.n, depth + p, job.left + j, regular);
  }
}

static void publish(Tiles *tiles, const Share *share, unsigned me) {
  for (unsigned s = 0; s < A_QUADS; s++) {
    unsigned i = me / (DEPTH / 4), p = me % (DEPTH / 4) * 4;
    for (unsigned q = 0; q < 4; q++)
      tiles->a[p + q][i / 4 + s * (ROWS / A_QUADS / 4)].at[i % 4] = share->a[s].at[q];
  }
  for (unsigned s = 0; s < B_QUADS; s++)
    tiles->b[me / (COLS / 4) + s * (DEPTH / B_QUADS)][me % (COLS / 4)] = share->b[s];
}

// A thread's quads are a whole team apart, so that neighbouring threads read neighbouring quads.
// The loops must be unrolled completely: a register cannot be picked by a run-time index.
__attribute__((always_inline)) static void accumulate(Quad sum[MY_ROWS][MY_COLS / 4],
                                                      const Tiles *tiles, unsigned y, unsigned x) {
#pragma unroll
  for (int p = 0; p < DEPTH; p++) {
    Quad a[MY_ROWS / 4], b[MY_COLS / 4];
    for (unsigned i = 0; i < MY_ROWS / 4; i++)
      a[i] = tiles->a[p][y + i * DOWN];
    for (unsigned j = 0; j < MY_COLS / 4; j++)
      b[j] = tiles->b[p][x + j * ACROSS];
#pragma unroll
    for (int i = 0; i < MY_ROWS; i++)
#pragma unroll
      for (int j = 0; j < MY_COLS; j++)
        sum[i][j / 4].at[j % 4] += a[i / 4].at[i % 4] * b[j / 4].at[j % 4];
  }
}

__attribute__((always_inline)) static void multiply_tiles(Job job, Tiles tiles[2], unsigned me,
                                                          bool regular) {
  // A warp of 32 threads covers 4 by 8 blocks, the shape that reads the fewest distinct quads.
  unsigned x = me % 8 + me / (8 * DOWN) * 8, y = me / 8 % DOWN;
  Quad sum[MY_ROWS][MY_COLS / 4] = {0};
  Share share;

  fetch(&share, job, 0, me, regular);
  for (int depth = 0, turn = 0; depth < job.k; depth += DEPTH, turn ^= 1) {
    // Slower threads may still be reading the other pair of tiles, so one barrier is enough.
    publish(&tiles[turn], &share, me);
#pragma omp barrier
    if (depth + DEPTH < job.k)
      fetch(&share, job, depth + DEPTH, me, regular); // arrives while the arithmetic runs
    accumulate(sum, &tiles[turn], y, x);
  }

#pragma unroll
  for (unsigned i = 0; i < MY_ROWS; i++)
#pragma unroll
    for (unsigned j = 0; j < MY_COLS / 4; j++)
      store_quad(job, job.top + (int)((y + i / 4 * DOWN) * 4 + i % 4),
                 job.left + (int)((x + j * ACROSS) * 4), sum[i][j], regular);
}
#pragma omp end declare target

void matmul(int m, int n, int k, const float *a, const float *b, float *c) {
  int down = (m + ROWS - 1) / ROWS, across = (n + COLS - 1) / COLS, teams = down * across;

#pragma omp target data map(to : a[0 : (size_t)m * k], b[0 : (size_t)k * n])                       \
    map(from : c[0 : (size_t)m * n])
  if (teams == 1) {
    // A single tile would leave nearly all of the device idle.
#pragma omp target teams distribute parallel for collapse(2)
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++)
        one_element((Job){m, n, k, a, b, c, 0, 0}, i, j);
  } else {
#pragma omp target teams distribute num_teams(teams) thread_limit(THREADS)
    for (int t = 0; t < teams; t++) {
      Tiles tiles[2];
#pragma omp parallel num_threads(THREADS)
      {
        Job job = {m, n, k, a, b, c, t / across * ROWS, t % across * COLS};
        int me = omp_get_thread_num(), threads = omp_get_num_threads();
        if (threads < THREADS) {
          // OpenMP may grant fewer threads than the register blocks need.
          for (int e = me; e < ROWS * COLS; e += threads)
            if (job.top + e / COLS < m && job.left + e % COLS < n)
              one_element(job, job.top + e / COLS, job.left + e % COLS);
        } else if (is_regular(job)) {
          multiply_tiles(job, tiles, me, true); // a copy of the code with no edge tests
        } else {
          multiply_tiles(job, tiles, me, false);
        }
      }
    }
  }
}
