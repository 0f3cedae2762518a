// Conjugate gradients are bound by memory, so each iteration makes only three passes over the
// vectors: every dot product is taken by the loop that already has its operands in registers.
#include "cg.h"

#include <math.h>
#include <omp.h>

enum { THREADS = 256, AHEAD = 6, PER_THREAD = 4, ROWS = THREADS * PER_THREAD };
enum { MAX_TEAMS = 1024 }; // for a reduction over teams, which costs time for each of them

// The dot products stay on the device, where each team adds its share to them: a reduction over
// teams costs as much as four launches. While one pair is in use, the next is set to zero.
typedef struct {
  double pq, rr;
} Sums;

#pragma omp declare target
// One row of A times p, with AHEAD values on their way at once.
static double row_times(int first, int end, const int *col, const double *val, const double *p) {
  double sum = 0;
  for (int k = first; k < end; k += AHEAD) {
    int where[AHEAD];
    double value[AHEAD];
    for (int u = 0; u < AHEAD; u++) {
      where[u] = col[k + u < end ? k + u : k];
      value[u] = k + u < end ? val[k + u] : 0;
    }
    for (int u = 0; u < AHEAD; u++)
      sum += value[u] * p[where[u]];
  }
  return sum;
}
#pragma omp end declare target

// Sets x = 0 and r = p = b, and returns r . r.
static double start(int n, const double *b, double *x, double *r, double *p) {
  double rr = 0;
  int teams = n / ROWS < MAX_TEAMS ? n / ROWS + 1 : MAX_TEAMS;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(THREADS)            \
    reduction(+ : rr)
  for (int i = 0; i < n; i++) {
    double value = b[i];
    x[i] = 0;
    r[i] = p[i] = value;
    rr += value * value;
  }
  return rr;
}

// Sets q = A p, and adds p . q to sums->pq.
static void multiply(int n, const int *row_start, const int *col, const double *val,
                     const double *p, double *q, Sums *sums) {
#pragma omp target teams distribute num_teams(n / ROWS + 1) thread_limit(THREADS)
  for (int first = 0; first < n; first += ROWS) {
    double pq = 0;
#pragma omp parallel reduction(+ : pq)
    {
      int end = n - first < ROWS ? n : first + ROWS;
      for (int i = first + omp_get_thread_num(); i < end; i += omp_get_num_threads()) {
        double sum = row_times(row_start[i], row_start[i + 1], col, val, p);
        pq += p[i] * sum;
        q[i] = sum;
      }
    }
#pragma omp atomic update
    sums->pq += pq;
  }
}

// Sets r -= alpha q, and adds r . r to sums->rr.
static void reduce_residual(int n, double before, const double *q, double *r, Sums *sums) {
#pragma omp target teams distribute num_teams(n / ROWS + 1) thread_limit(THREADS)
  for (int first = 0; first < n; first += ROWS) {
    double rr = 0;
#pragma omp parallel for reduction(+ : rr)
    for (int lane = 0; lane < THREADS; lane++) {
      double alpha = before / sums->pq, value[PER_THREAD];
      for (int k = 0, i = first + lane; k < PER_THREAD; k++, i += THREADS)
        value[k] = i < n ? r[i] - alpha * q[i] : 0;
      for (int k = 0, i = first + lane; k < PER_THREAD; k++, i += THREADS)
        if (i < n) {
          r[i] = value[k];
          rr += value[k] * value[k];
        }
    }
#pragma omp atomic update
    sums->rr += rr;
  }
}

// Sets x += alpha p and then p = r + beta p. Moving x here, not beside r, saves a read of p.
// `always` brings the sums back although they stay mapped, in the same wait as the kernel.
static void advance(int n, double before, const double *r, double *p, double *x, Sums *sums,
                    Sums *spare) {
#pragma omp target teams distribute parallel for num_teams(n / ROWS + 1) thread_limit(THREADS)     \
    map(always, from : sums[0 : 1])
  for (int i = 0; i < n; i++) {
    double direction = p[i], residual = r[i], position = x[i];
    x[i] = position + before / sums->pq * direction;
    p[i] = residual + sums->rr / before * direction;
    if (i == 0)
      *spare = (Sums){0, 0};
  }
}

int cg(int n, const int *row_start, const int *col, const double *val, const double *b, double *x,
       double *work, double tol, int max_iter) {
  double *r = work, *p = r + n, *q = p + n;
  int nnz = row_start[n], done = 0;
  Sums sums[2] = {0};

#pragma omp target data map(to : row_start[0 : n + 1], col[0 : nnz], val[0 : nnz], b[0 : n], sums) \
    map(from : x[0 : n]) map(alloc : work[0 : 3 * (size_t)n])
  {
    double rr = start(n, b, x, r, p), goal = tol * sqrt(rr);
    for (; done < max_iter && sqrt(rr) > goal; done++) {
      Sums *now = &sums[done % 2], *spare = &sums[1 - done % 2];
      multiply(n, row_start, col, val, p, q, now);
      reduce_residual(n, rr, q, r, now);
      advance(n, rr, r, p, x, now, spare);
      rr = now->rr;
    }
  }
  return done;
}
