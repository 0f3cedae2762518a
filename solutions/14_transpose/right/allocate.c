// `allocate` asks for team memory by name, and the end of each `parallel for` is the barrier.
#include "transpose.h"

#include <omp.h>

enum { TILE = 16 };

void transpose(int rows, int cols, const double *in, double *out) {
  size_t n = (size_t)rows * cols;
#pragma omp target teams distribute collapse(2) map(to : in[0 : n]) map(from : out[0 : n])
  for (int top = 0; top < rows; top += TILE) {
    for (int left = 0; left < cols; left += TILE) {
      double tile[TILE][TILE + 1];
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
      int height = rows - top < TILE ? rows - top : TILE;
      int width = cols - left < TILE ? cols - left : TILE;
#pragma omp parallel for collapse(2)
      for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
          tile[y][x] = in[(size_t)(top + y) * cols + left + x];
#pragma omp parallel for collapse(2)
      for (int x = 0; x < width; x++)
        for (int y = 0; y < height; y++)
          out[(size_t)(left + x) * rows + top + y] = tile[y][x];
    }
  }
}
