// The 3 by 3 weights are a 1-2-1 blur along the rows and then another down the columns. A thread
// takes a strip of one column, so each row sum that it loads serves three pixels.
#include "blur.h"

enum { THREADS = 256, STRIP = 8 };

#pragma omp declare target
static int clamp(int index, int count) {
  if (index < 0)
    return 0;
  return index < count ? index : count - 1;
}
#pragma omp end declare target

void blur(int rows, int cols, const float *in, float *out) {
  size_t n = (size_t)rows * cols;
  unsigned items = (unsigned)((rows + STRIP - 1) / STRIP) * cols;

#pragma omp target teams distribute parallel for num_teams(items / THREADS + 1)                    \
    thread_limit(THREADS) map(to : in[0 : n]) map(from : out[0 : n])
  for (unsigned item = 0; item < items; item++) {
    // Neighbouring threads take neighbouring columns, so their loads coalesce.
    int top = (int)(item / cols) * STRIP, j = (int)(item % cols);
    int left = clamp(j - 1, cols), right = clamp(j + 1, cols);

    // All loads come before the first store, so that they travel together.
    float across[STRIP + 2];
    for (int k = 0; k < STRIP + 2; k++) {
      const float *row = in + (size_t)clamp(top + k - 1, rows) * cols;
      across[k] = row[left] + 2 * row[j] + row[right];
    }
    for (int k = 0; k < STRIP; k++)
      if (top + k < rows)
        out[(size_t)(top + k) * cols + j] = (across[k] + 2 * across[k + 1] + across[k + 2]) / 16;
  }
}
