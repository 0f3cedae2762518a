#include "offlab/lab.h"
#include "spmv.h"

enum { ROW_START, COL, VAL, X, Y, CHANGED };
enum { EVEN, RAGGED }; // rows of k/2 to 3k/2 values, or of 0 to 2k
enum { BAND = 2048 };  // how far from the diagonal a value may be

static void describe(OfflabCase *c) {
  size_t rows = c->size.n, nnz = rows * c->size.k;
  c->arrays[ROW_START] = (OfflabArray){"row_start", OFFLAB_I32, OFFLAB_IN, rows + 1};
  c->arrays[COL] = (OfflabArray){"col", OFFLAB_I32, OFFLAB_IN, nnz};
  c->arrays[VAL] = (OfflabArray){"val", OFFLAB_F64, OFFLAB_IN, nnz};
  c->arrays[X] = (OfflabArray){"x", OFFLAB_F64, OFFLAB_IN, c->size.m};
  c->arrays[Y] = (OfflabArray){"y", OFFLAB_F64, OFFLAB_OUT, rows};
  c->arrays[CHANGED] = (OfflabArray){"whether *a was changed", OFFLAB_I32, OFFLAB_RETURNED, 1};
}

static Csr matrix(const OfflabCase *c) {
  return (Csr){
      (int)c->size.n,      (int)c->size.m,     (int)c->arrays[VAL].count, c->arrays[ROW_START].data,
      c->arrays[COL].data, c->arrays[VAL].data};
}

static void generate(OfflabCase *c) {
  Csr a = matrix(c);
  // Each pair of rows divides 2k values between them. In a ragged matrix, row 0 is empty.
  int mean = (int)c->size.k, swing = c->size.variant == RAGGED ? mean : mean / 2;
  for (int i = 0; i <= a.rows; i++) {
    int shift = i == 1 ? 0 : (int)offlab_uniform(c, 0, 2 * swing + 1);
    a.row_start[i] = i * mean + (i % 2 && i < a.rows ? shift - swing : 0);
  }
  // The band is cut into a stretch for each value of the row, so the columns come out sorted.
  offlab_fill(c, COL, 0, 1 << 30);
#pragma omp parallel for
  for (int i = 0; i < a.rows; i++) {
    int diagonal = (int)((long)i * a.cols / a.rows), left = diagonal > BAND ? diagonal - BAND : 0;
    int width = (diagonal + BAND < a.cols ? diagonal + BAND : a.cols) - left;
    int *col = a.col + a.row_start[i], length = a.row_start[i + 1] - a.row_start[i];
    for (int k = 0; k < length; k++)
      col[k] = left + (k * width + col[k] % width) / length;
  }
  offlab_fill_signed(c, VAL, 0.5, 1);
  offlab_fill_signed(c, X, 0.5, 1);
}

static void reference(OfflabCase *c) {
  const Csr a = matrix(c);
  const double *x = c->arrays[X].data;
  double *y = c->arrays[Y].data;
#pragma omp parallel for firstprivate(a, x, y)
  for (int i = 0; i < a.rows; i++) {
    double sum = 0;
    for (int k = a.row_start[i]; k < a.row_start[i + 1]; k++)
      sum += a.val[k] * x[a.col[k]];
    y[i] = sum;
  }
  *(int *)c->arrays[CHANGED].data = 0;
}

static void expect(OfflabCase *c) {
  size_t rows = c->size.n, nnz = c->arrays[VAL].count, longest = 2 * c->size.k;
  c->arrays[Y].absolute = offlab_sum_tolerance(OFFLAB_F64, longest, (double)longest);
  c->budget.to_device = (rows + 1 + nnz) * sizeof(int) + (nnz + c->size.m) * sizeof(double);
  c->budget.from_device = rows * sizeof(double);
  c->budget.copies = 100;
  c->bytes = (double)(c->budget.to_device + c->budget.from_device);
  c->flops = 2.0 * (double)nnz;
}

void offlab_call(OfflabCase *c) {
  Csr a = matrix(c), before = a;
  spmv(&a, c->arrays[X].data, c->arrays[Y].data);
  *(int *)c->arrays[CHANGED].data = a.rows != before.rows || a.cols != before.cols ||
                                    a.nnz != before.nnz || a.row_start != before.row_start ||
                                    a.col != before.col || a.val != before.val;
}

const OfflabLab offlab_lab = {
    .size_names = {"rows", "cols", "nnz / rows"},
    .dimensions = 2,
    .sizes = {{OFFLAB_SMALL, 1, 1, 0},
              {OFFLAB_SMALL, 1, 1, 1},
              {OFFLAB_SMALL, 3, 11, 2, RAGGED},
              {OFFLAB_SMALL, 13, 5, 2, RAGGED},
              {OFFLAB_SMALL, 6, 307, 75, RAGGED},
              {OFFLAB_SPREAD, 3001, 2503, 4, RAGGED},
              {OFFLAB_LARGE, 100003, 110017, 12, RAGGED},
              {OFFLAB_GPU, 1 << 20, 1 << 20, 32, EVEN},
              {OFFLAB_BENCH, 1 << 22, 1 << 22, 32, EVEN}},
    .describe = describe,
    .generate = generate,
    .reference = reference,
    .expect = expect,
};
