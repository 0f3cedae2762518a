// The 3 by 3 weights are a 1-2-1 blur along the rows and then another down the columns. A thread
// takes a patch 4 pixels wide and STRIP high, so most of what it loads serves several pixels.
#include "blur.h"

#include <stdbool.h>
#include <stdint.h>

enum { THREADS = 256, STRIP = 4 };

// The alignment lets a GPU thread move four floats with one instruction.
typedef struct {
  _Alignas(16) float at[4];
} Quad;

#pragma omp declare target
static int clamp(int index, int count) {
  if (index < 0)
    return 0;
  return index < count ? index : count - 1;
}

// STRIP pixels of column j, at any alignment and at any edge.
static void blur_column(int rows, int cols, const float *in, float *out, int top, int j) {
  float across[STRIP + 2];
  for (int k = 0; k < STRIP + 2; k++) {
    const float *row = in + (size_t)clamp(top + k - 1, rows) * cols;
    across[k] = row[clamp(j - 1, cols)] + 2 * row[j] + row[clamp(j + 1, cols)];
  }
  for (int k = 0; k < STRIP; k++)
    if (top + k < rows)
      out[(size_t)(top + k) * cols + j] = (across[k] + 2 * across[k + 1] + across[k + 2]) / 16;
}

// A whole patch whose rows are aligned, with a row of the picture above it and another below.
static void blur_patch(size_t cols, const float *in, float *out, int left, int right) {
  // All loads come before the first store, so that they travel together.
  float across[STRIP + 2][4];
  in -= cols;
  for (int k = 0; k < STRIP + 2; k++, in += cols) {
    Quad quad = *(const Quad *)in;
    float row[6] = {in[left], quad.at[0], quad.at[1], quad.at[2], quad.at[3], in[right]};
    for (int q = 0; q < 4; q++)
      across[k][q] = row[q] + 2 * row[q + 1] + row[q + 2];
  }
  for (int k = 0; k < STRIP; k++, out += cols) {
    Quad result;
    for (int q = 0; q < 4; q++)
      result.at[q] = (across[k][q] + 2 * across[k + 1][q] + across[k + 2][q]) / 16;
    *(Quad *)out = result;
  }
}
#pragma omp end declare target

void blur(int rows, int cols, const float *in, float *out) {
  size_t n = (size_t)rows * cols;
  unsigned across = (cols + 3) / 4, items = (rows + STRIP - 1) / STRIP * across;

#pragma omp target teams distribute parallel for num_teams(items / THREADS + 2)                    \
    thread_limit(THREADS) map(to : in[0 : n]) map(from : out[0 : n])
  for (unsigned item = 0; item < items; item++) {
    // Neighbouring threads take neighbouring patches of a row, so their loads coalesce.
    int top = (int)(item / across) * STRIP, x = (int)(item % across);
    bool aligned = cols % 4 == 0 && ((uintptr_t)in | (uintptr_t)out) % sizeof(Quad) == 0;
    if (aligned && top > 0 && top + STRIP < rows) {
      size_t at = (size_t)top * cols + (size_t)x * 4;
      blur_patch(cols, in + at, out + at, x > 0 ? -1 : 0, x * 4 + 4 < cols ? 4 : 3);
      continue;
    }
    // Otherwise loads coalesce only if a thread's columns are far apart.
#pragma nounroll
    for (int j = x; j < cols; j += (int)across)
      blur_column(rows, cols, in, out, top, j);
  }
}
