// yardstick: CUDA kernel
#include "yardstick.cuh"

extern "C" {
#include "nbody.h"
}

// A lane keeps BODIES bodies in registers, and each of a block's warps takes a slice of the others.
constexpr int LANES = 32, BODIES = 4, SLICES = 16, GROUP = LANES * BODIES;

static float softening;

// rsqrtf spends three more instructions on subnormal arguments, which softening rules out.
static __device__ float inverse_root(float value) {
  float result;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
}

static __device__ void attract(float3 &pull, float3 body, float4 other, float eps2) {
  float dx = other.x - body.x, dy = other.y - body.y, dz = other.z - body.z;
  float inverse = inverse_root(eps2 + dx * dx + dy * dy + dz * dz);
  float scale = other.w * inverse * (inverse * inverse);
  pull.x += scale * dx;
  pull.y += scale * dy;
  pull.z += scale * dz;
}

static __global__ void accelerate(int n, float eps2, const float *x, const float *y, const float *z,
                                  const float *mass, float *ax, float *ay, float *az) {
  __shared__ float4 others[SLICES][LANES];
  __shared__ float3 part[SLICES][GROUP];
  int lane = threadIdx.x, slice = threadIdx.y, first = blockIdx.x * GROUP;
  float3 body[BODIES], pull[BODIES] = {};
  for (int b = 0; b < BODIES; b++) {
    int i = min(first + b * LANES + lane, n - 1);
    body[b] = {x[i], y[i], z[i]};
  }

  for (int start = slice * LANES; start < n; start += SLICES * LANES) {
    int j = start + lane;
    others[slice][lane] = j < n ? float4{x[j], y[j], z[j], mass[j]} : float4{};
    __syncwarp();
#pragma unroll 8
    for (int k = 0; k < LANES; k++)
      for (int b = 0; b < BODIES; b++)
        attract(pull[b], body[b], others[slice][k], eps2);
    __syncwarp();
  }

  for (int b = 0; b < BODIES; b++)
    part[slice][b * LANES + lane] = pull[b];
  __syncthreads();
  for (int b = slice * LANES + lane; b < GROUP && first + b < n; b += SLICES * LANES) {
    float3 sum = {};
    for (auto &row : part)
      sum = {sum.x + row[b].x, sum.y + row[b].y, sum.z + row[b].z};
    ax[first + b] = sum.x;
    ay[first + b] = sum.y;
    az[first + b] = sum.z;
  }
}

void nbody_set_softening(float eps2) {
  softening = eps2;
}

void nbody(int n, const float *x, const float *y, const float *z, const float *mass, float *ax,
           float *ay, float *az) {
  if (n == 0)
    return;
  accelerate<<<blocks_for(n, GROUP), dim3(LANES, SLICES)>>>(
      n, softening, on_device(x), on_device(y), on_device(z), on_device(mass), on_device(ax),
      on_device(ay), on_device(az));
  finish();
}
