// yardstick: fused CUDA kernels
#include "block_sum.cuh"
#include "yardstick.cuh"

extern "C" {
#include "cg.h"
}

// The same three passes as the tuned solution. Separate cuSPARSE and cuBLAS calls would read the
// vectors more often. The scalars stay on the device, so the host waits once in an iteration.
constexpr int THREADS = 256, PER_THREAD = 4, AHEAD = 6;

struct Sums {
  double pq, rr;
};

static __device__ int first_row() {
  return blockIdx.x * THREADS + threadIdx.x;
}

static __global__ void start(int n, const double *__restrict__ b, double *x, double *r, double *p,
                             Sums *sums) {
  double rr = 0;
  for (int i = first_row(); i < n; i += gridDim.x * THREADS) {
    double value = b[i];
    x[i] = 0;
    r[i] = p[i] = value;
    rr += value * value;
  }
  add_block_sum<THREADS>(&sums->rr, rr);
}

static __global__ void multiply(int n, const int *__restrict__ row_start,
                                const int *__restrict__ col, const double *__restrict__ val,
                                const double *__restrict__ p, double *__restrict__ q, Sums *sums) {
  double pq = 0;
  for (int i = first_row(); i < n; i += gridDim.x * THREADS) {
    double sum = 0;
    for (int k = row_start[i], end = row_start[i + 1]; k < end; k += AHEAD)
#pragma unroll
      for (int u = 0; u < AHEAD; u++)
        sum += (k + u < end ? val[k + u] : 0) * p[col[k + u < end ? k + u : k]];
    pq += p[i] * sum;
    q[i] = sum;
  }
  add_block_sum<THREADS>(&sums->pq, pq);
}

static __global__ void reduce_residual(int n, double before, const double *__restrict__ q,
                                       double *__restrict__ r, Sums *sums) {
  double alpha = before / sums->pq, rr = 0;
  for (int i = first_row(); i < n; i += gridDim.x * THREADS) {
    double value = r[i] - alpha * q[i];
    r[i] = value;
    rr += value * value;
  }
  add_block_sum<THREADS>(&sums->rr, rr);
}

static __global__ void advance(int n, double before, const double *__restrict__ r,
                               double *__restrict__ p, double *__restrict__ x, const Sums *sums) {
  int i = first_row();
  if (i >= n)
    return;
  double direction = p[i], residual = r[i];
  x[i] += before / sums->pq * direction;
  p[i] = residual + sums->rr / before * direction;
}

int cg(int n, const int *row_start, const int *col, const double *val, const double *b, double *x,
       double *work, double tol, int max_iter) {
  static Workspace workspace;
  unsigned blocks = blocks_for(n, THREADS * PER_THREAD);
  Sums *sums = workspace.reserve<Sums>(1);
  double *r = on_device(work), *p = r + n, *q = p + n;

  CHECK(cudaMemsetAsync(sums, 0, sizeof *sums));
  start<<<blocks, THREADS>>>(n, on_device(b), on_device(x), r, p, sums);
  double rr = read_back(&sums->rr), goal = tol * sqrt(rr);
  int done = 0;
  for (; done < max_iter && sqrt(rr) > goal; done++) {
    CHECK(cudaMemsetAsync(sums, 0, sizeof *sums));
    multiply<<<blocks, THREADS>>>(n, on_device(row_start), on_device(col), on_device(val), p, q,
                                  sums);
    reduce_residual<<<blocks, THREADS>>>(n, rr, q, r, sums);
    advance<<<blocks_for(n, THREADS), THREADS>>>(n, rr, r, p, on_device(x), sums);
    rr = read_back(&sums->rr);
  }
  return done;
}
