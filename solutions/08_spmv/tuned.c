// With one thread to a row, neighbouring threads read values a whole row apart. Here LANES
// neighbours share each row, so their loads coalesce, and they meet in team memory to add up.
#include "spmv.h"

#include <omp.h>

enum { THREADS = 512, LANES = 8, ROWS = 512, AHEAD = 6 };

#pragma omp declare target
// Adds every LANES-th product from `first` up to `end`, with AHEAD of them on their way at once.
static double lane_sum(int first, int end, const int *col, const double *val, const double *x) {
  double sum = 0;
  for (int k = first; k < end; k += AHEAD * LANES) {
    int where[AHEAD];
    double value[AHEAD];
    for (int u = 0; u < AHEAD; u++) {
      int at = k + u * LANES;
      where[u] = at < end ? col[at] : -1;
      value[u] = at < end ? val[at] : 0;
    }
    for (int u = 0; u < AHEAD; u++)
      sum += value[u] * (where[u] >= 0 ? x[where[u]] : 0);
  }
  return sum;
}
#pragma omp end declare target

void spmv(const Csr *a, const double *x, double *y) {
  // The kernel needs the three arrays, not the struct, and so saves a copy and a pointer chase.
  const int *row_start = a->row_start, *col = a->col;
  const double *val = a->val;
  int rows = a->rows, groups = (rows + ROWS - 1) / ROWS;

#pragma omp target teams distribute num_teams(groups) thread_limit(THREADS)                        \
    map(to : row_start[0 : rows + 1], col[0 : a -> nnz], val[0 : a->nnz], x[0 : a->cols])          \
    map(from : y[0 : rows])
  for (int group = 0; group < groups; group++) {
    double part[ROWS][LANES + 1]; // the padding spreads the rows over the memory banks
#pragma omp parallel
    {
      int top = group * ROWS, count = rows - top < ROWS ? rows - top : ROWS;
      int me = omp_get_thread_num(), threads = omp_get_num_threads();
      for (int item = me; item < count * LANES; item += threads) {
        int r = item / LANES, lane = item % LANES;
        part[r][lane] = lane_sum(row_start[top + r] + lane, row_start[top + r + 1], col, val, x);
      }
#pragma omp barrier
      for (int r = me; r < count; r += threads) {
        double sum = 0;
        for (int lane = 0; lane < LANES; lane++)
          sum += part[r][lane];
        y[top + r] = sum;
      }
    }
  }
}
