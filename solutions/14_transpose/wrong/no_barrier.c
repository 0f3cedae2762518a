// `nowait` removes the barrier between filling the tile and emptying it.
#include "transpose.h"

enum { TILE = 32, THREADS = 256 };

void transpose(int rows, int cols, const double *in, double *out) {
  size_t n = (size_t)rows * cols;
  int down = (rows + TILE - 1) / TILE, across = (cols + TILE - 1) / TILE, tiles = down * across;

#pragma omp target teams distribute num_teams(tiles) thread_limit(THREADS) map(to : in[0 : n])     \
    map(from : out[0 : n])
  for (int t = 0; t < tiles; t++) {
    double tile[TILE][TILE + 1]; // one for each team; the extra column avoids bank conflicts
#pragma omp parallel
    {
      int top = t / across * TILE, left = t % across * TILE;

      // Neighbouring threads read neighbours in a row of `in`. Nobody waits.
#pragma omp for collapse(2) schedule(static, 1) nowait
      for (int y = 0; y < TILE; y++)
        for (int x = 0; x < TILE; x++)
          if (top + y < rows && left + x < cols)
            tile[y][x] = in[(size_t)(top + y) * cols + left + x];

      // Neighbouring threads write neighbours in a row of `out`.
#pragma omp for collapse(2) schedule(static, 1)
      for (int x = 0; x < TILE; x++)
        for (int y = 0; y < TILE; y++)
          if (top + y < rows && left + x < cols)
            out[(size_t)(left + x) * rows + top + y] = tile[y][x]; // expect: race
    }
  }
}
