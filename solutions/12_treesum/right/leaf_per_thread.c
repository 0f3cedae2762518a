// One leaf for each thread that the team really has, which need not be a power of two.
#include "treesum.h"

#include <omp.h>

enum { LEAVES = 48, MOST_TEAMS = 32 };

// Leaves `teams` numbers in `sums` that add up to the sum of `x`. Both are on the device.
static void shrink(size_t n, const double *x, int teams, double *sums) {
#pragma omp target teams distribute num_teams(teams) thread_limit(LEAVES)
  for (int team = 0; team < teams; team++) {
    double tree[LEAVES]; // one for each team, shared by its threads
#pragma omp parallel
    {
      int me = omp_get_thread_num(), threads = omp_get_num_threads();
      double sum = 0;
      for (size_t i = (size_t)team * threads + me; i < n; i += (size_t)teams * threads)
        sum += x[i];
      tree[me] = sum;
      for (int live = threads; live > 1; live = (live + 1) / 2) {
#pragma omp barrier
        if (me < live / 2)
          tree[me] += tree[me + (live + 1) / 2];
      }
      if (me == 0) // it made the last addition itself, so it need not wait
        sums[team] = tree[0];
    }
  }
}

double treesum(size_t n, const double *x) {
  size_t wanted = n / LEAVES / 16 + 1;
  int teams = wanted < MOST_TEAMS ? (int)wanted : MOST_TEAMS;
  double partial[MOST_TEAMS], total[1];

#pragma omp target data map(to : x[0 : n]) map(alloc : partial[0 : teams]) map(from : total)
  {
    shrink(n, x, teams, partial);
    shrink(teams, partial, 1, total);
  }
  return total[0];
}
