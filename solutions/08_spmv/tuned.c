// With one thread to a row, neighbouring threads read values a whole row apart. Here LANES
// neighbours share each row, so their loads coalesce, and they meet in team memory to add up.
// A row's start, its columns and its elements of x each depend on the one before. So the team reads
// all its starts first, and a thread asks for the next row's columns while it works on this row.
#include "spmv.h"

#include <omp.h>

enum { THREADS = 512, LANES = 8, ROWS = 512, AHEAD = 6 };

// Every LANES-th value of a row from `first` up to `end`, and the first few of their columns.
typedef struct {
  int first, end, where[AHEAD];
} Part;

#pragma omp declare target
static Part part_of(const int *starts, int item, const int *col) {
  Part part = {.first = starts[item / LANES] + item % LANES, .end = starts[item / LANES + 1]};
  for (int u = 0; u < AHEAD; u++)
    part.where[u] = u * LANES < part.end - part.first ? (col + part.first)[(long)u * LANES] : 0;
  return part;
}
#pragma omp end declare target

void spmv(const Csr *a, const double *x, double *y) {
  // The kernel needs the three arrays, not the struct, and so saves a copy and a pointer chase.
  const int *row_start = a->row_start, *col = a->col;
  const double *val = a->val;
  int rows = a->rows, cols = a->cols, nnz = a->nnz, groups = (rows + ROWS - 1) / ROWS;

#pragma omp target teams distribute num_teams(groups) thread_limit(THREADS)                        \
    map(to : row_start[0 : rows + 1], col[0 : nnz], val[0 : nnz], x[0 : cols])                     \
    map(from : y[0 : rows])
  for (int group = 0; group < groups; group++) {
    int starts[ROWS + 1];
    double sums[ROWS][LANES + 1]; // the padding spreads the rows over the memory banks
#pragma omp parallel
    {
      int top = group * ROWS, count = rows - top < ROWS ? rows - top : ROWS, items = count * LANES;
      int me = omp_get_thread_num(), threads = omp_get_num_threads();
#pragma nounroll
      for (int r = me; r <= count; r += threads)
        starts[r] = row_start[top + r];
#pragma omp barrier
      Part next = part_of(starts, me < items ? me : 0, col);
#pragma nounroll
      for (int item = me; item < items; item += threads) {
        Part now = next;
        double value[AHEAD], factor[AHEAD], sum = 0;
        for (int u = 0; u < AHEAD; u++)
          value[u] = u * LANES < now.end - now.first ? (val + now.first)[(long)u * LANES] : 0;
        for (int u = 0; u < AHEAD; u++)
          factor[u] = x[now.where[u]];
        next = part_of(starts, item + threads < items ? item + threads : item, col);
        for (int u = 0; u < AHEAD; u++)
          sum += value[u] * factor[u];
#pragma nounroll
        for (int k = now.first + AHEAD * LANES; k < now.end; k += LANES) // the rest of a long row
          sum += val[k] * x[col[k]];
        sums[item / LANES][item % LANES] = sum;
      }
#pragma omp barrier
#pragma nounroll
      for (int r = me; r < count; r += threads) {
        double sum = 0;
        for (int lane = 0; lane < LANES; lane++)
          sum += sums[r][lane];
        y[top + r] = sum;
      }
    }
  }
}
