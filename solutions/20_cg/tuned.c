// Conjugate gradients are bound by memory, so each iteration makes only three passes over the
// vectors: every dot product is taken by the loop that already has its operands in registers.
#include "cg.h"

#include <math.h>

enum { THREADS = 512, AHEAD = 6 };
enum { MAX_TEAMS = 528 }; // a reduction costs time for every team; this many fill an H100

static int teams_for(int n) {
  return n / THREADS + 2 < MAX_TEAMS ? n / THREADS + 2 : MAX_TEAMS;
}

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
#pragma omp target teams distribute parallel for num_teams(teams_for(n)) thread_limit(THREADS)     \
    reduction(+ : rr)
  for (int i = 0; i < n; i++) {
    double value = b[i];
    x[i] = 0;
    r[i] = p[i] = value;
    rr += value * value;
  }
  return rr;
}

// Sets q = A p, and returns p . q.
static double multiply(int n, const int *row_start, const int *col, const double *val,
                       const double *p, double *q) {
  double pq = 0;
#pragma omp target teams distribute parallel for num_teams(teams_for(n)) thread_limit(THREADS)     \
    reduction(+ : pq)
  for (int i = 0; i < n; i++) {
    double sum = row_times(row_start[i], row_start[i + 1], col, val, p);
    pq += p[i] * sum;
    q[i] = sum;
  }
  return pq;
}

// Sets r -= alpha q, and returns r . r.
static double reduce_residual(int n, double alpha, const double *q, double *r) {
  double rr = 0;
#pragma omp target teams distribute parallel for num_teams(teams_for(n)) thread_limit(THREADS)     \
    reduction(+ : rr)
  for (int i = 0; i < n; i++) {
    double value = r[i] - alpha * q[i];
    r[i] = value;
    rr += value * value;
  }
  return rr;
}

// Sets x += alpha p and then p = r + beta p. Moving x here, not beside r, saves a read of p.
static void advance(int n, double alpha, double beta, const double *r, double *p, double *x) {
#pragma omp target teams distribute parallel for num_teams(n / THREADS + 2) thread_limit(THREADS)
  for (int i = 0; i < n; i++) {
    double direction = p[i], residual = r[i];
    x[i] += alpha * direction;
    p[i] = residual + beta * direction;
  }
}

int cg(int n, const int *row_start, const int *col, const double *val, const double *b, double *x,
       double *work, double tol, int max_iter) {
  double *r = work, *p = r + n, *q = p + n;
  int nnz = row_start[n], done = 0;

#pragma omp target data map(to : row_start[0 : n + 1], col[0 : nnz], val[0 : nnz], b[0 : n])       \
    map(from : x[0 : n]) map(alloc : work[0 : 3 * (size_t)n])
  {
    double rr = start(n, b, x, r, p), goal = tol * sqrt(rr);
    for (; done < max_iter && sqrt(rr) > goal; done++) {
      double alpha = rr / multiply(n, row_start, col, val, p, q), before = rr;
      rr = reduce_residual(n, alpha, q, r);
      advance(n, alpha, rr / before, r, p, x);
    }
  }
  return done;
}
