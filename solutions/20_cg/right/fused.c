// Three kernels an iteration, `enter data` and `exit data`, and the work vectors mapped apart.
#include "cg.h"

int cg(int n, const int *row_start, const int *col, const double *val, const double *b, double *x,
       double *work, double tol, int max_iter) {
  double *r = work, *p = r + n, *q = p + n, rr = 0;
  int values = row_start[n], done = 0;
#pragma omp target enter data map(to : row_start[0 : n + 1], col[0 : values], val[0 : values])     \
    map(alloc : x[0 : n], r[0 : n], p[0 : n], q[0 : n])

#pragma omp target teams distribute parallel for reduction(+ : rr) map(to : b[0 : n])
  for (int i = 0; i < n; i++) {
    x[i] = 0;
    r[i] = p[i] = b[i];
    rr += b[i] * b[i];
  }
  for (double goal = tol * tol * rr; done < max_iter && rr > goal; done++) {
    double pq = 0, before = rr;
#pragma omp target teams distribute parallel for reduction(+ : pq)
    for (int i = 0; i < n; i++) {
      q[i] = 0;
      for (int k = row_start[i]; k < row_start[i + 1]; k++)
        q[i] += val[k] * p[col[k]];
      pq += p[i] * q[i];
    }
    double alpha = before / pq;
    rr = 0;
#pragma omp target teams distribute parallel for reduction(+ : rr)
    for (int i = 0; i < n; i++) {
      x[i] += alpha * p[i];
      r[i] -= alpha * q[i];
      rr += r[i] * r[i];
    }
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      p[i] = r[i] + rr / before * p[i];
  }

#pragma omp target exit data map(from : x[0 : n]) map(release : r[0 : n], p[0 : n], q[0 : n])      \
    map(release : row_start[0 : n + 1], col[0 : values], val[0 : values])
  return done;
}
