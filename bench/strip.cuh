#pragma once

// What a five-point stencil needs for LENGTH points of inner column j, from row `top` down. All
// loads are issued together; a row outside the grid is replaced by the nearest one.
template <typename T, int LENGTH> struct Strip {
  T column[LENGTH + 2], sides[LENGTH];

  __device__ Strip(const T *__restrict__ grid, int rows, int cols, int top, int j) {
#pragma unroll
    for (int k = 0; k < LENGTH + 2; k++) {
      const T *point = grid + size_t(min(max(top + k - 1, 0), rows - 1)) * cols + j;
      column[k] = point[0];
      if (k > 0 && k <= LENGTH)
        sides[k - 1] = point[-1] + point[1];
    }
  }

  __device__ T centre(int k) const {
    return column[k + 1];
  }

  __device__ T neighbours(int k) const {
    return column[k] + column[k + 2] + sides[k];
  }
};
