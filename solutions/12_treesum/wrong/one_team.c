// This dodges the second stage by giving all of the work to one team.
#include "treesum.h"

#include <omp.h>

enum { LEAVES = 256 };

// Leaves `teams` numbers in `sums` that add up to the sum of `x`. Both are on the device.
static void shrink(size_t n, const double *x, int teams, double *sums) {
// expect-below: not-parallel
#pragma omp target teams distribute num_teams(teams)
  for (int team = 0; team < teams; team++) {
    double tree[LEAVES]; // one for each team, shared by its threads
#pragma omp parallel
    {
      // These loops are right for any number of threads.
      int me = omp_get_thread_num(), threads = omp_get_num_threads();
      for (int leaf = me; leaf < LEAVES; leaf += threads) {
        double sum = 0;
        for (size_t i = (size_t)team * LEAVES + leaf; i < n; i += (size_t)teams * LEAVES)
          sum += x[i];
        tree[leaf] = sum;
      }
      for (int half = LEAVES / 2; half > 0; half /= 2) {
#pragma omp barrier
        for (int leaf = me; leaf < half; leaf += threads)
          tree[leaf] += tree[leaf + half];
      }
      if (me == 0) // it made the last addition itself, so it need not wait
        sums[team] = tree[0];
    }
  }
}

double treesum(size_t n, const double *x) {
  double total[1];
#pragma omp target data map(to : x[0 : n]) map(from : total)
  shrink(n, x, 1, total);
  return total[0];
}
