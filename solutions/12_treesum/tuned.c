// Nearly all of the adding happens in registers, with several loads on their way at once. The
// tree in team memory runs once for each team, and there are just enough teams to fill the GPU.
#include "treesum.h"

#include <omp.h>

enum { THREADS = 512, PER_THREAD = 8, BLOCK = THREADS * PER_THREAD };
enum { MAX_TEAMS = 264 }; // two for each of an H100's 132 multiprocessors

#pragma omp declare target
// Adds PER_THREAD elements, THREADS apart, from `i` on, and again after every `stride` elements.
static double strided_sum(size_t n, const double *x, size_t i, size_t stride) {
  double sum = 0;
  for (; i + BLOCK - THREADS < n; i += stride)
    for (size_t k = 0; k < PER_THREAD; k++)
      sum += x[i + k * THREADS];
  for (; i < n; i += THREADS)
    sum += x[i];
  return sum;
}
#pragma omp end declare target

// Leaves `teams` numbers in `sums` that add up to the sum of `x`. Both are on the device.
static void shrink(size_t n, const double *x, int teams, double *sums) {
#pragma omp target teams distribute num_teams(teams) thread_limit(THREADS)                         \
    map(from : sums[0 : teams])
  for (int team = 0; team < teams; team++) {
    double tree[THREADS];
#pragma omp parallel
    {
      // A GPU gives each leaf its own thread. The loops keep this right with fewer.
      int me = omp_get_thread_num(), threads = omp_get_num_threads();
      for (int leaf = me; leaf < THREADS; leaf += threads)
        tree[leaf] = strided_sum(n, x, (size_t)team * BLOCK + leaf, (size_t)teams * BLOCK);
      for (int half = THREADS / 2; half > 0; half /= 2) {
#pragma omp barrier
        for (int leaf = me; leaf < half; leaf += threads)
          tree[leaf] += tree[leaf + half];
      }
      if (me == 0)
        sums[team] = tree[0];
    }
  }
}

double treesum(size_t n, const double *x) {
  int teams = n / BLOCK + 2 < MAX_TEAMS ? (int)(n / BLOCK) + 2 : MAX_TEAMS;
  double partial[MAX_TEAMS], total[1];

#pragma omp target data map(to : x[0 : n]) map(alloc : partial[0 : teams])
  {
    // Teams cannot wait for each other inside a kernel. The end of the first one is that barrier.
    shrink(n, x, teams, partial);
    shrink(teams, partial, 1, total);
  }
  return total[0];
}
