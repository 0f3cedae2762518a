#pragma once

// WIDTH neighbouring floats of a row, moved by one instruction. Their address must be aligned.
template <int WIDTH> struct alignas(WIDTH * sizeof(float)) Run {
  float at[WIDTH];

  static __device__ Run load(const float *from) {
    return *reinterpret_cast<const Run *>(from);
  }

  __device__ void store(float *to) const {
    *reinterpret_cast<Run *>(to) = *this;
  }

  // The neighbours of at[q], given the one that lies outside the run.
  __device__ float before(int q, float outside) const {
    return q > 0 ? at[q - 1] : outside;
  }

  __device__ float after(int q, float outside) const {
    return q < WIDTH - 1 ? at[q + 1] : outside;
  }
};
