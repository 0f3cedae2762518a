// An interaction is only 14 instructions, so everything around it must be rare. The team copies
// the other bodies to its own memory a tile at a time, where one load fetches a whole body, and a
// thread uses each load for BODIES bodies of its own. That leaves too few threads to fill a GPU, so
// each tile is also cut into SLICES, whose sums meet at the end.
#include "nbody.h"

#include <math.h>
#include <omp.h>

enum { LANES = 32, BODIES = 8, SLICES = 8, SLICE_LENGTH = 128 };
enum { GROUP = LANES * BODIES, THREADS = LANES * SLICES, TILE = SLICES * SLICE_LENGTH };

typedef struct {
  float x, y, z;
} Vector;

typedef struct {
  _Alignas(16) Vector at;
  float mass;
} Body;

typedef struct {
  Body others[TILE];
  Vector own[GROUP], pull[SLICES][GROUP];
} TeamMemory;

// It reaches the kernel by value, so there is no device copy to keep up to date.
static float softening;

void nbody_set_softening(float eps2) {
  softening = eps2;
}

#pragma omp declare target
static void attract(Vector *pull, Vector body, Body other, float eps2) {
  float dx = other.at.x - body.x, dy = other.at.y - body.y, dz = other.at.z - body.z;
  float squared = eps2 + dz * dz + dy * dy + dx * dx; // three fused multiply-adds
  // 1 / sqrtf is one GPU instruction, and three more in case its argument is subnormal. Adding a
  // constant far too small to matter shows NVIDIA's assembler that it cannot be.
  float inverse = 1 / sqrtf(fabsf(squared) + 1e-30f);
  float scale = other.mass * inverse * (inverse * inverse);
  pull->x += scale * dx;
  pull->y += scale * dy;
  pull->z += scale * dz;
}

static void pull_slice(TeamMemory *team, unsigned slice, unsigned lane, float eps2) {
  Vector body[BODIES], pull[BODIES];
  for (unsigned b = 0; b < BODIES; b++) {
    body[b] = team->own[b * LANES + lane];
    pull[b] = team->pull[slice][b * LANES + lane];
  }
#pragma unroll 16
  for (unsigned j = 0; j < SLICE_LENGTH; j++)
#pragma unroll
    for (unsigned b = 0; b < BODIES; b++)
      attract(&pull[b], body[b], team->others[j + slice * SLICE_LENGTH], eps2);
  for (unsigned b = 0; b < BODIES; b++)
    team->pull[slice][b * LANES + lane] = pull[b];
}

static Vector total_pull(const TeamMemory *team, int b) {
  Vector sum = {0, 0, 0};
  for (int slice = 0; slice < SLICES; slice++) {
    sum.x += team->pull[slice][b].x;
    sum.y += team->pull[slice][b].y;
    sum.z += team->pull[slice][b].z;
  }
  return sum;
}
#pragma omp end declare target

void nbody(int n, const float *x, const float *y, const float *z, const float *mass, float *ax,
           float *ay, float *az) {
  float eps2 = softening;

#pragma omp target teams distribute num_teams(n / GROUP + 1) thread_limit(THREADS)                 \
    map(to : x[0 : n], y[0 : n], z[0 : n], mass[0 : n])                                            \
    map(from : ax[0 : n], ay[0 : n], az[0 : n])
  for (int first = 0; first < n; first += GROUP) {
    TeamMemory team;
#pragma omp parallel
    {
      // A GPU gives each item its own thread. The loops keep this right with fewer.
      int me = omp_get_thread_num(), threads = omp_get_num_threads();
      for (int b = me; b < GROUP; b += threads) {
        int i = first + b < n ? first + b : first;
        team.own[b] = (Vector){x[i], y[i], z[i]};
        for (int slice = 0; slice < SLICES; slice++)
          team.pull[slice][b] = (Vector){0, 0, 0};
      }
      for (int start = 0; start < n; start += TILE) {
        // The last tile is filled up with bodies that have no mass.
        for (int item = me; item < THREADS; item += threads) {
          Body fetched[TILE / THREADS]; // all loads come first, so that they travel together
          for (int k = 0, t = item; k < TILE / THREADS; k++, t += THREADS) {
            int j = start + t < n ? start + t : start;
            fetched[k] = (Body){{x[j], y[j], z[j]}, start + t < n ? mass[j] : 0};
          }
          for (int k = 0; k < TILE / THREADS; k++)
            team.others[item + k * THREADS] = fetched[k];
        }
#pragma omp barrier
        for (int item = me; item < THREADS; item += threads)
          if (start + item / LANES * SLICE_LENGTH < n)
            pull_slice(&team, item / LANES, item % LANES, eps2);
#pragma omp barrier
      }
      for (int b = me; b < GROUP && first + b < n; b += threads) {
        Vector sum = total_pull(&team, b);
        ax[first + b] = sum.x;
        ay[first + b] = sum.y;
        az[first + b] = sum.z;
      }
    }
  }
}
