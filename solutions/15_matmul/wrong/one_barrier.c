// A quick thread refills the tiles while a slow one still reads them.
#include "matmul.h"

#include <omp.h>

// A team computes TILE by TILE of c, DEPTH terms at a time. A thread keeps BLOCK by BLOCK of it.
enum { TILE = 64, DEPTH = 16, BLOCK = 4, SPAN = TILE / BLOCK, BLOCKS = SPAN * SPAN };

#pragma omp declare target
// What lies outside the matrix counts as 0, which adds nothing to a sum.
static float element(const float *matrix, int rows, int cols, int i, int j) {
  return i < rows && j < cols ? matrix[(size_t)i * cols + j] : 0;
}

// A block's rows and columns are SPAN apart, so that neighbouring threads use neighbouring columns.
static void accumulate(float sum[BLOCK][BLOCK], float a_tile[TILE][DEPTH],
                       float b_tile[DEPTH][TILE], int y, int x) {
  for (int p = 0; p < DEPTH; p++)
    for (int i = 0; i < BLOCK; i++)
      for (int j = 0; j < BLOCK; j++)
        sum[i][j] += a_tile[y + i * SPAN][p] * b_tile[p][x + j * SPAN]; // expect: race
}

static void store(float sum[BLOCK][BLOCK], float *c, int m, int n, int top, int left) {
  for (int i = 0; i < BLOCK; i++)
    for (int j = 0; j < BLOCK; j++)
      if (top + i * SPAN < m && left + j * SPAN < n)
        c[(size_t)(top + i * SPAN) * n + left + (size_t)j * SPAN] = sum[i][j];
}
#pragma omp end declare target

void matmul(int m, int n, int k, const float *a, const float *b, float *c) {
  int down = (m + TILE - 1) / TILE, across = (n + TILE - 1) / TILE, tiles = down * across;

#pragma omp target teams distribute num_teams(tiles) thread_limit(BLOCKS)                          \
    map(to : a[0 : (size_t)m * k], b[0 : (size_t)k * n]) map(from : c[0 : (size_t)m * n])
  for (int t = 0; t < tiles; t++) {
    float a_tile[TILE][DEPTH], b_tile[DEPTH][TILE];
#pragma omp parallel
    {
      int top = t / across * TILE, left = t % across * TILE;
      int me = omp_get_thread_num(), threads = omp_get_num_threads();

      // One pass, unless the team got fewer threads than blocks. All threads reach each barrier.
      for (int first = 0; first < BLOCKS; first += threads) {
        int block = first + me, y = block / SPAN, x = block % SPAN;
        float sum[BLOCK][BLOCK] = {{0}};
        for (int depth = 0; depth < k; depth += DEPTH) {
          for (int e = me; e < TILE * DEPTH; e += threads) {
            a_tile[e / DEPTH][e % DEPTH] = element(a, m, k, top + e / DEPTH, depth + e % DEPTH);
            b_tile[e / TILE][e % TILE] = element(b, k, n, depth + e / TILE, left + e % TILE);
          }
#pragma omp barrier // the tiles are full
          if (block < BLOCKS)
            accumulate(sum, a_tile, b_tile, y, x);
        }
        if (block < BLOCKS)
          store(sum, c, m, n, top + y, left + x);
      }
    }
  }
}
