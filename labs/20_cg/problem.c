#include "cg.h"
#include "offlab/lab.h"
#include <math.h>
#include <string.h>

enum { ROW_START, COL, VAL, B, X, WORK, ITERATIONS };
enum { FIXED_COUNT, CONVERGES, ZERO_B };
enum { CONDITION = 33 }; // the eigenvalues lie between 0.25 and 8.25

static double tolerance(const OfflabCase *c) {
  return c->size.variant == FIXED_COUNT ? 0 : 1e-5;
}

// The matrix is a five-point stencil on a grid of size.n by size.m unknowns.
static void describe(OfflabCase *c) {
  size_t n = c->size.n * c->size.m, values = 5 * n - 2 * (c->size.n + c->size.m);
  c->arrays[ROW_START] = (OfflabArray){"row_start", OFFLAB_I32, OFFLAB_IN, n + 1};
  c->arrays[COL] = (OfflabArray){"col", OFFLAB_I32, OFFLAB_IN, values};
  c->arrays[VAL] = (OfflabArray){"val", OFFLAB_F64, OFFLAB_IN, values};
  c->arrays[B] = (OfflabArray){"b", OFFLAB_F64, OFFLAB_IN, n};
  c->arrays[X] = (OfflabArray){"x", OFFLAB_F64, OFFLAB_OUT, n};
  c->arrays[WORK] = (OfflabArray){"work", OFFLAB_F64, OFFLAB_SCRATCH, 3 * n};
  c->arrays[ITERATIONS] = (OfflabArray){"the number of iterations", OFFLAB_I32, OFFLAB_RETURNED, 1};
}

// The weights are random, symmetric and below 1 in size, so the diagonal dominates.
static void generate(OfflabCase *c) {
  int *row_start = c->arrays[ROW_START].data, *col = c->arrays[COL].data;
  double *val = c->arrays[VAL].data, *b = c->arrays[B].data;
  int n = (int)c->arrays[B].count, width = (int)c->size.m, k = 0;
  offlab_fill_signed(c, B, 0.5, 1);
  for (int i = 0; i < n; i++) {
    const int near[] = {i - width, i % width ? i - 1 : -1, i, (i + 1) % width ? i + 1 : -1,
                        i + width};
    row_start[i] = k;
    for (int q = 0; q < 5; q++) {
      if (near[q] >= 0 && near[q] < n) {
        col[k] = near[q];
        val[k++] = near[q] == i ? 4.25 : -fabs(b[i] * b[near[q]]);
      }
    }
  }
  row_start[n] = k;
  if (c->size.variant == ZERO_B)
    memset(b, 0, n * sizeof *b);
}

static void reference(OfflabCase *c) {
  const int n = (int)c->arrays[B].count, *row_start = c->arrays[ROW_START].data,
            *col = c->arrays[COL].data;
  const double *val = c->arrays[VAL].data, *b = c->arrays[B].data;
  double *x = c->arrays[X].data, *r = c->arrays[WORK].data, *p = r + n, *q = p + n, rr = 0;
#pragma omp parallel for simd reduction(+ : rr)
  for (int i = 0; i < n; i++) {
    x[i] = 0;
    r[i] = p[i] = b[i];
    rr += b[i] * b[i];
  }
  int done = 0;
  for (double goal = tolerance(c) * sqrt(rr); done < (int)c->size.k && sqrt(rr) > goal; done++) {
    double pq = 0, before = rr;
#pragma omp parallel for reduction(+ : pq)
    for (int i = 0; i < n; i++) {
      double sum = 0;
      for (int k = row_start[i]; k < row_start[i + 1]; k++)
        sum += val[k] * p[col[k]];
      q[i] = sum;
      pq += p[i] * sum;
    }
    const double alpha = before / pq;
    rr = 0;
#pragma omp parallel for simd reduction(+ : rr) firstprivate(alpha)
    for (int i = 0; i < n; i++) {
      r[i] -= alpha * q[i];
      rr += r[i] * r[i];
    }
    const double beta = rr / before;
#pragma omp parallel for simd firstprivate(alpha, beta)
    for (int i = 0; i < n; i++) {
      x[i] += alpha * p[i];
      p[i] = r[i] + beta * p[i];
    }
  }
  *(int *)c->arrays[ITERATIONS].data = done;
}

static void expect(OfflabCase *c) {
  size_t n = c->arrays[B].count, values = c->arrays[VAL].count, vector = n * sizeof(double);
  size_t matrix = values * (sizeof(double) + sizeof(int)) + (n + 1) * sizeof(int);
  double iterations = *(int *)c->arrays[ITERATIONS].data;
  // No x is above 4. Each iteration's sums may differ, and the matrix can magnify the difference.
  c->arrays[X].absolute = iterations * CONDITION * offlab_sum_tolerance(OFFLAB_F64, n, 4);
  c->budget = (OfflabBudget){.to_device = matrix + vector, .from_device = vector};
  c->bytes = 4.0 * (double)vector + iterations * (double)(matrix + 10 * vector);
  c->flops = iterations * (double)(2 * values + 10 * n);
}

void offlab_call(OfflabCase *c) {
  OfflabArray *a = c->arrays;
  *(int *)a[ITERATIONS].data = cg((int)a[B].count, a[ROW_START].data, a[COL].data, a[VAL].data,
                                  a[B].data, a[X].data, a[WORK].data, tolerance(c), (int)c->size.k);
}

const OfflabLab offlab_lab = {
    .size_names = {"grid rows", "grid cols", "max_iter"},
    .dimensions = 2,
    .sizes = {{OFFLAB_SMALL, 1, 1, 5, CONVERGES},
              {OFFLAB_SMALL, 1, 3, 0},
              {OFFLAB_SMALL, 2, 2, 5, ZERO_B},
              {OFFLAB_SMALL, 2, 5, 3},
              {OFFLAB_SMALL, 11, 13, 100, CONVERGES},
              {OFFLAB_SPREAD, 101, 103, 2},
              {OFFLAB_LARGE, 257, 251, 100, CONVERGES},
              {OFFLAB_LARGE, 257, 251, 1, .second_look = true},
              {OFFLAB_GPU, 2048, 2048, 15},
              {OFFLAB_BENCH, 4096, 4096, 10}},
    .describe = describe,
    .generate = generate,
    .reference = reference,
    .expect = expect,
};
