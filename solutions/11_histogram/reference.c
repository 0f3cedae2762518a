// Each team counts in its own fast memory and adds to the result once. It keeps COPIES counters
// for each value, one in each memory bank, so the threads of a warp never wait for one another,
// however skewed the data is.
#include "histogram.h"

#include <omp.h>
#include <stdint.h>

enum { THREADS = 1024, COPIES = 32, PACK = 16 };
// Several teams for each multiprocessor of any GPU. More would only add clearing and merging.
enum { MAX_TEAMS = 1024 };

// The alignment lets a GPU thread fetch all of these bytes with one load.
typedef struct {
  _Alignas(PACK) unsigned char byte[PACK];
} Pack;

#pragma omp declare target
static void count(unsigned *counter) {
#pragma omp atomic update
  (*counter)++;
}

// Counts the share of thread `first` out of `stride`: whole packs, then the bytes around them.
static void count_share(size_t n, const unsigned char *data, size_t first, size_t stride,
                        unsigned (*local)[COPIES]) {
  size_t head = -(uintptr_t)data % PACK;
  head = head < n ? head : n;
  size_t packs = (n - head) / PACK, copy = first % COPIES;

  for (size_t p = first; p < packs; p += stride) {
    Pack pack = ((const Pack *)(data + head))[p];
    for (int k = 0; k < PACK; k++)
      count(&local[pack.byte[k]][copy]);
  }
  for (size_t i = first; i < n - packs * PACK; i += stride)
    count(&local[data[i < head ? i : i + packs * PACK]][copy]);
}
#pragma omp end declare target

static int teams_for(size_t n) {
  size_t wanted = n / PACK / THREADS + 2;
  return wanted < MAX_TEAMS ? (int)wanted : MAX_TEAMS;
}

void histogram(size_t n, const unsigned char *data, unsigned *bins) {
#pragma omp target data map(to : data[0 : n]) map(from : bins[0 : HISTOGRAM_BINS])
  {
#pragma omp target teams distribute parallel for
    for (int v = 0; v < HISTOGRAM_BINS; v++)
      bins[v] = 0;

#pragma omp target teams num_teams(teams_for(n)) thread_limit(THREADS)
    {
      unsigned local[HISTOGRAM_BINS][COPIES];
#pragma omp parallel
      {
        int me = omp_get_thread_num(), threads = omp_get_num_threads();
        for (int i = me; i < HISTOGRAM_BINS * COPIES; i += threads)
          local[i / COPIES][i % COPIES] = 0;
#pragma omp barrier
        // Each team takes one stretch of the data, a whole number of packs long.
        size_t length = (n / PACK / omp_get_num_teams() + 1) * PACK;
        size_t start = length * omp_get_team_num();
        if (start < n)
          count_share(n - start < length ? n - start : length, data + start, me, threads, local);
#pragma omp barrier
        for (int v = me; v < HISTOGRAM_BINS; v += threads) {
          unsigned sum = 0;
          for (int c = 0; c < COPIES; c++)
            sum += local[v][(v + c) % COPIES]; // neighbours start in different banks
#pragma omp atomic update
          bins[v] += sum;
        }
      }
    }
  }
}
