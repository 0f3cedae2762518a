// yardstick: fused CUDA kernels
#include "block_sum.cuh"
#include "yardstick.cuh"

extern "C" {
#include "cg.h"
}

// The same two passes as the tuned solution. Separate cuSPARSE and cuBLAS calls would read the
// vectors more often. The scalars stay on the device, so the host waits once in an iteration.
constexpr int THREADS = 256, MATRIX_ROWS = 1024, VECTOR_ROWS = 1024, AHEAD = 6;

struct Sums {
  double pq, qq, rr;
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
  double pq = 0, qq = 0;
  int i = first_row(), stride = gridDim.x * THREADS, where[AHEAD];
  auto span_of = [&](int row) { return int2{row_start[min(row, n)], row_start[min(row + 1, n)]}; };
  auto fetch_columns = [&](int2 span) {
    for (int u = 0; u < AHEAD; u++)
      where[u] = u < span.y - span.x ? (col + span.x)[u] : 0;
  };
  int2 next = span_of(i), later = span_of(i + stride);
  fetch_columns(next);
#pragma unroll 1
  for (; i < n; i += stride) {
    int2 span = next;
    double value[AHEAD], factor[AHEAD], own = p[i], sum = 0;
    for (int u = 0; u < AHEAD; u++)
      value[u] = u < span.y - span.x ? (val + span.x)[u] : 0;
    for (int u = 0; u < AHEAD; u++)
      factor[u] = p[where[u]];
    fetch_columns(next = later);
    later = span_of(i + 2 * stride);
    for (int u = 0; u < AHEAD; u++)
      sum += value[u] * factor[u];
#pragma unroll 1
    for (int k = span.x + AHEAD; k < span.y; k++)
      sum += val[k] * p[col[k]];
    pq += own * sum;
    qq += sum * sum;
    q[i] = sum;
  }
  add_block_sum<THREADS>(&sums->qq, qq);
  __syncthreads(); // the two sums use the same team memory
  add_block_sum<THREADS>(&sums->pq, pq);
}

static __global__ void advance(int n, double before, const double *__restrict__ q,
                               double *__restrict__ r, double *__restrict__ p,
                               double *__restrict__ x, Sums *sums) {
  double alpha = before / sums->pq, beta = alpha * alpha * sums->qq / before - 1, rr = 0;
  int first = blockIdx.x * VECTOR_ROWS, end = min(first + VECTOR_ROWS, n);
  for (int i = first + threadIdx.x; i < end; i += THREADS) {
    double residual = r[i] - alpha * q[i], direction = p[i], position = x[i];
    x[i] = position + alpha * direction;
    r[i] = residual;
    p[i] = residual + beta * direction;
    rr += residual * residual;
  }
  add_block_sum<THREADS>(&sums->rr, rr);
}

int cg(int n, const int *row_start, const int *col, const double *val, const double *b, double *x,
       double *work, double tol, int max_iter) {
  static Workspace workspace;
  unsigned blocks = blocks_for(n, VECTOR_ROWS);
  Sums *sums = workspace.reserve<Sums>(1);
  double *r = on_device(work), *p = r + n, *q = p + n;

  CHECK(cudaMemsetAsync(sums, 0, sizeof *sums));
  start<<<blocks, THREADS>>>(n, on_device(b), on_device(x), r, p, sums);
  double rr = read_back(&sums->rr), goal = tol * sqrt(rr);
  int done = 0;
  for (; done < max_iter && sqrt(rr) > goal; done++) {
    CHECK(cudaMemsetAsync(sums, 0, sizeof *sums));
    multiply<<<blocks_for(n, MATRIX_ROWS), THREADS>>>(n, on_device(row_start), on_device(col),
                                                      on_device(val), p, q, sums);
    advance<<<blocks, THREADS>>>(n, rr, q, r, p, on_device(x), sums);
    rr = read_back(&sums->rr);
  }
  return done;
}
