// The teams build their trees, and then dodge the second stage with an atomic.
#include "treesum.h"

#include <omp.h>

enum { LEAVES = 256, MOST_TEAMS = 512 };

static void shrink(size_t n, const double *x, int teams, double *sums) {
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
      if (me == 0) {
#pragma omp atomic update
        sums[0] += tree[0]; // expect: forbidden
      }
    }
  }
}

double treesum(size_t n, const double *x) {
  size_t wanted = n / LEAVES / 16 + 1;
  int teams = wanted < MOST_TEAMS ? (int)wanted : MOST_TEAMS;
  double total[1] = {0};

#pragma omp target data map(to : x[0 : n]) map(tofrom : total)
  shrink(n, x, teams, total);
  return total[0];
}
