// The 3 by 3 weights are a 1-2-1 blur along the rows and then another down the columns. A thread
// takes a strip of one column, so each row sum that it loads serves three pixels.
#include "blur.h"

enum { THREADS = 256, STRIP = 8 };

#pragma omp declare target
// Blurs `length` pixels, from `in` and `out` down. The other arguments are the distances to the
// neighbours beyond that strip, and are 0 at an edge of the picture.
static void blur_strip(int length, size_t cols, const float *in, float *out, int left, int right, int up, int down) {
  // All loads come before the first store, so that they travel together.
  float across[STRIP + 2];
  in -= up;
  for (int k = 0; k < length + 2; k++) {
    across[k] = in[-left] + 2 * in[0] + in[right];
    in += k == 0 ? (size_t)up : k == length ? (size_t)down : k < length ? cols : 0;
  }
  for (int k = 0; k < length; k++, out += cols)
    *out = (across[k] + 2 * across[k + 1] + across[k + 2]) / 16;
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
    size_t at = (size_t)top * cols + j;
    if (top > 0 && top + STRIP < rows && j > 0 && j < cols - 1) {
      blur_strip(STRIP, cols, in + at, out + at, 1, 1, cols, cols);
    } else {
#pragma nounroll
      for (int i = top; i < top + STRIP && i < rows; i++, at += cols)
        blur_strip(1, cols, in + at, out + at, j > 0, j < cols - 1, i > 0 ? cols : 0, i < rows - 1 ? cols : 0);
    }
  }
}
