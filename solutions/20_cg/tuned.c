// Conjugate gradients are bound by memory, so each iteration makes only two passes over the
// vectors. tuning.md explains how, and what each idea is for.
#include "cg.h"

#include <math.h>
#include <omp.h>

enum { THREADS = 256, AHEAD = 6, FOLD = 16 };
enum { MATRIX_ROWS = 8 * THREADS, VECTOR_ROWS = 2 * THREADS }; // for one team

// The dot products stay on the device, where each team adds its share to them: a reduction over
// teams costs as much as four launches. While one set is in use, the next is set to zero.
typedef struct {
  double rr, pq, qq;
} Sums;

// Where a row's values start and end.
typedef struct {
  int first, end;
} Span;

#pragma omp declare target
static int first_row(void) {
  return omp_get_team_num() * omp_get_num_threads() + omp_get_thread_num();
}

static int row_stride(void) {
  return omp_get_num_teams() * omp_get_num_threads();
}

// Adds every thread's part to `*total`. It takes fewer registers than a reduction clause.
static void add_up(double mine, double parts[THREADS], double *total) {
  int me = omp_get_thread_num(), threads = omp_get_num_threads();
  parts[me] = mine;
#pragma omp barrier
  if (me < FOLD) {
#pragma nounroll
    for (int k = me + FOLD; k < threads; k += FOLD)
      mine += parts[k];
    parts[me] = mine;
  }
#pragma omp barrier
  if (me == 0) {
#pragma nounroll
    for (int k = 1; k < FOLD && k < threads; k++)
      mine += parts[k];
#pragma omp atomic update
    *total += mine;
  }
}

// A row past the last one is empty.
static Span span_of(int i, int n, const int *row_start) {
  return (Span){row_start[i < n ? i : n], row_start[i < n ? i + 1 : n]};
}

static void fetch_columns(int where[AHEAD], Span row, const int *col) {
  for (int u = 0; u < AHEAD; u++)
    where[u] = u < row.end - row.first ? (col + row.first)[u] : 0;
}
#pragma omp end declare target

// Sets x = 0 and r = p = b, and adds r . r to sums->rr.
// `always` brings the sums back although they stay mapped, in the same wait as the kernel.
static void start(int n, const double *b, double *x, double *r, double *p, Sums *sums) {
#pragma omp target teams num_teams(n / VECTOR_ROWS + 1) thread_limit(THREADS)                      \
    is_device_ptr(b, x, r, p) map(always, from : sums[0 : 1])
  {
    double parts[THREADS];
#pragma omp parallel
    {
      double rr = 0;
      for (int i = first_row(); i < n; i += row_stride()) {
        double value = b[i];
        x[i] = 0;
        r[i] = p[i] = value;
        rr += value * value;
      }
      add_up(rr, parts, &sums->rr);
    }
  }
}

// Sets q = A p, and adds p . q and q . q to the sums. A row's span, its columns and its elements of
// p each depend on the one before, so a thread asks for them for three different rows at once.
static void multiply(int n, const int *row_start, const int *col, const double *val,
                     const double *p, double *q, Sums *sums, Sums *spare) {
#pragma omp target teams num_teams(n / MATRIX_ROWS + 1) thread_limit(THREADS)                      \
    is_device_ptr(row_start, col, val, p, q, spare) map(always, from : sums[0 : 1])
  {
    double pq_parts[THREADS], qq_parts[THREADS];
#pragma omp parallel
    {
      int i = first_row(), stride = row_stride(), where[AHEAD];
      if (i == 0)
        *spare = (Sums){0, 0, 0};
      Span next = span_of(i, n, row_start), later = span_of(i + stride, n, row_start);
      fetch_columns(where, next, col);
      double pq = 0, qq = 0;
#pragma nounroll
      for (; i < n; i += stride) {
        Span row = next;
        double value[AHEAD], factor[AHEAD], own = p[i], sum = 0;
        for (int u = 0; u < AHEAD; u++)
          value[u] = u < row.end - row.first ? (val + row.first)[u] : 0;
        for (int u = 0; u < AHEAD; u++)
          factor[u] = p[where[u]];
        next = later;
        fetch_columns(where, next, col);
        later = span_of(i + 2 * stride, n, row_start);

        for (int u = 0; u < AHEAD; u++)
          sum += value[u] * factor[u];
#pragma nounroll
        for (int k = row.first + AHEAD; k < row.end; k++) // the rest of a long row
          sum += val[k] * p[col[k]];
        pq += own * sum;
        qq += sum * sum;
        q[i] = sum;
      }
      add_up(pq, pq_parts, &sums->pq);
      add_up(qq, qq_parts, &sums->qq);
    }
  }
}

// Sets x += alpha p, r -= alpha q and then p = r + beta p, and adds r . r to sums->rr.
// A team takes one unbroken stretch, which suits the memory when seven streams are under way.
static void advance(int n, double alpha, double beta, const double *q, double *r, double *p,
                    double *x, Sums *sums) {
#pragma omp target teams num_teams(n / VECTOR_ROWS + 1) thread_limit(THREADS)                      \
    is_device_ptr(q, r, p, x, sums)
  {
    double parts[THREADS];
#pragma omp parallel
    {
      int rows = (n / VECTOR_ROWS / omp_get_num_teams() + 1) * VECTOR_ROWS;
      int first = omp_get_team_num() * rows, end = first + rows < n ? first + rows : n;
      double rr = 0;
#pragma nounroll
      for (int i = first + omp_get_thread_num(); i < end; i += omp_get_num_threads()) {
        double residual = r[i] - alpha * q[i], direction = p[i], position = x[i];
        x[i] = position + alpha * direction;
        r[i] = residual;
        p[i] = residual + beta * direction;
        rr += residual * residual;
      }
      add_up(rr, parts, &sums->rr);
    }
  }
}

int cg(int n, const int *row_start, const int *col, const double *val, const double *b, double *x,
       double *work, double tol, int max_iter) {
  int nnz = row_start[n], done = 0;
  Sums sums[2] = {0}, *device_sums = sums;

  // The kernels get device addresses, so that a launch has no arrays to look up.
#pragma omp target data map(to : row_start[0 : n + 1], col[0 : nnz], val[0 : nnz], b[0 : n])       \
    map(to : device_sums[0 : 2]) map(from : x[0 : n]) map(alloc : work[0 : 3 * (size_t)n])         \
    use_device_ptr(row_start, col, val, b, x, work, device_sums)
  {
    double *r = work, *p = r + n, *q = p + n;
    start(n, b, x, r, p, sums);
    double rr = sums->rr, goal = tol * sqrt(rr);
    for (; done < max_iter && sqrt(rr) > goal; done++) {
      Sums *now = &sums[done % 2], *next = &device_sums[1 - done % 2];
      multiply(n, row_start, col, val, p, q, now, next);
      // The new r is at right angles to the old one, which gives its length before it is computed.
      double alpha = now->rr / now->pq;
      rr = fmax(alpha * alpha * now->qq - now->rr, 0);
      advance(n, alpha, rr / now->rr, q, r, p, x, next);
    }
  }
  return done;
}
