// Each `for` construct ends in a barrier, so none is written. The host adds the few partial sums.
#include "treesum.h"

enum { LEAVES = 256, MOST_TEAMS = 512 };

// Leaves `teams` numbers in `sums` that add up to the sum of `x`. Both are on the device.
static void shrink(size_t n, const double *x, int teams, double *sums) {
#pragma omp target teams distribute num_teams(teams)
  for (int team = 0; team < teams; team++) {
    double tree[LEAVES]; // one for each team, shared by its threads
#pragma omp parallel
    {
#pragma omp for schedule(static, 1)
      for (int leaf = 0; leaf < LEAVES; leaf++) {
        double sum = 0;
        for (size_t i = (size_t)team * LEAVES + leaf; i < n; i += (size_t)teams * LEAVES)
          sum += x[i];
        tree[leaf] = sum;
      }
      for (int half = LEAVES / 2; half > 0; half /= 2) {
#pragma omp for
        for (int leaf = 0; leaf < half; leaf++)
          tree[leaf] += tree[leaf + half];
      }
    }
    sums[team] = tree[0];
  }
}

double treesum(size_t n, const double *x) {
  size_t wanted = n / LEAVES / 32 + 1;
  int teams = wanted < MOST_TEAMS ? (int)wanted : MOST_TEAMS;
  double partial[MOST_TEAMS], total = 0;

#pragma omp target data map(to : x[0 : n]) map(from : partial[0 : teams])
  shrink(n, x, teams, partial);
  for (int team = 0; team < teams; team++)
    total += partial[team];
  return total;
}
