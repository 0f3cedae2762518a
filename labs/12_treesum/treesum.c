#include "treesum.h"

#include <omp.h>

enum { LEAVES = 256, MOST_TEAMS = 512 };

// Leaves `teams` numbers in `sums` that add up to the sum of `x`.
static void shrink(size_t n, const double *x, int teams, double *sums) {
  // TODO: give each iteration of this loop to a team on the device.
  for (int team = 0; team < teams; team++) {
    double tree[LEAVES];

    // TODO: share the leaves among the team's threads.
    for (int leaf = 0; leaf < LEAVES; leaf++) {
      double sum = 0;
      for (size_t i = (size_t)team * LEAVES + leaf; i < n; i += (size_t)teams * LEAVES)
        sum += x[i];
      tree[leaf] = sum;
    }

    // TODO: replace this loop by a tree, which the team's threads climb together.
    for (int leaf = 1; leaf < LEAVES; leaf++)
      tree[0] += tree[leaf];
    sums[team] = tree[0];
  }
}

double treesum(size_t n, const double *x) {
  size_t wanted = n / LEAVES / 16 + 1;
  int teams = wanted < MOST_TEAMS ? (int)wanted : MOST_TEAMS;
  double partial[MOST_TEAMS], total[1];

  // TODO: keep `partial` on the device between the two stages.
  shrink(n, x, teams, partial);
  shrink(teams, partial, 1, total);
  return total[0];
}
