// Each team counts in its own fast memory and adds to the result once. It keeps COPIES counters
// for each value, one in each memory bank, so the threads of a warp never wait for one another,
// however skewed the data is. What remains is to keep enough loads on their way.
#include "histogram.h"

#include <omp.h>
#include <stdint.h>
#include <string.h>

enum { THREADS = 512, COPIES = 32, PACK = 16, AHEAD = 4 };
// Several teams for each multiprocessor of any GPU. More would only add clearing and merging.
enum { MAX_TEAMS = 512 };

// The alignment lets a GPU thread fetch all of these bytes with one load.
typedef struct {
  _Alignas(PACK) unsigned char byte[PACK];
} Pack;

#pragma omp declare target
static void count(unsigned (*local)[COPIES], unsigned value, unsigned copy) {
#pragma omp atomic update
  local[value][copy]++;
}

// Counts the share of thread `first` out of `stride`: whole runs of AHEAD packs, then the bytes
// around them.
static void count_share(size_t n, const unsigned char *data, unsigned first, unsigned stride,
                        unsigned (*local)[COPIES]) {
  size_t head = -(uintptr_t)data % PACK;
  head = head < n ? head : n;
  size_t runs = (n - head) / PACK / AHEAD / THREADS * THREADS, packed = runs * AHEAD * PACK;
  unsigned copy = first % COPIES;

  for (size_t run = first; run < runs; run += stride) {
    // A thread's packs are THREADS apart, so neighbouring threads read neighbouring addresses.
    const Pack *from =
        (const Pack *)(data + head) + run / THREADS * THREADS * AHEAD + run % THREADS;
    Pack packs[AHEAD];
    for (size_t u = 0; u < AHEAD; u++)
      packs[u] = from[u * THREADS];
#pragma unroll
    for (int u = 0; u < AHEAD; u++)
      for (int k = 0; k < PACK; k++)
        count(local, packs[u].byte[k], copy);
  }
#pragma nounroll
  for (size_t i = first; i < n - packed; i += stride)
    count(local, data[i < head ? i : i + packed], copy);
}
#pragma omp end declare target

static int teams_for(size_t n) {
  size_t wanted = n / PACK / AHEAD / THREADS + 2;
  return wanted < MAX_TEAMS ? (int)wanted : MAX_TEAMS;
}

void histogram(size_t n, const unsigned char *data, unsigned *bins) {
  // Sending zeros along with the launch is quicker than a kernel that writes them.
  memset(bins, 0, HISTOGRAM_BINS * sizeof *bins);

#pragma omp target teams num_teams(teams_for(n)) thread_limit(THREADS) map(to : data[0 : n])       \
    map(always, tofrom : bins[0 : HISTOGRAM_BINS])
  {
    unsigned local[HISTOGRAM_BINS][COPIES];
#pragma omp parallel
    {
      unsigned me = omp_get_thread_num(), threads = omp_get_num_threads();
      for (unsigned i = me; i < HISTOGRAM_BINS * COPIES; i += threads)
        local[i / COPIES][i % COPIES] = 0;
#pragma omp barrier
      count_share(n, data, omp_get_team_num() * threads + me, omp_get_num_teams() * threads, local);
#pragma omp barrier
      for (unsigned v = me; v < HISTOGRAM_BINS; v += threads) {
        unsigned sum = 0;
#pragma unroll 4 // the whole loop at once would take more registers than the counting does
        for (unsigned c = 0; c < COPIES; c++)
          sum += local[v][(v + c) % COPIES]; // neighbours start in different banks
#pragma omp atomic update
        bins[v] += sum;
      }
    }
  }
}
