// One run of a `target` region.
#ifndef OFFLAB_INSPECT_LAUNCH_H
#define OFFLAB_INSPECT_LAUNCH_H

#include "inspect/device/clauses.h"

typedef enum {
  SPREAD,
  ONE_THREAD,
  ONE_TEAM,
  ONE_THREAD_A_TEAM,
  REPEATED_BY_TEAMS,
  REPEATED_BY_THREADS,
  SHAPES,
} Shape;

// A `target` construct, with the totals of its launches.
typedef struct {
  Site *site, *distribute;
  uint64_t launches, trips; // of its `distribute` loop, when it last ran
  bool asks_shape;
  uint64_t work[SHAPES];
} Kernel;

typedef struct Launch {
  Kernel *kernel;
  uint32_t number;
  const Construct *construct;
  const Ident *where, *distribute;

  int teams;
  bool teams_divided, teams_queue;
  uint64_t busiest_team, in_teams; // work
  uint64_t repeated;               // work in regions whose threads all did the same
  uint64_t threads;                // started
  uint64_t data_accesses;          // to device memory
} Launch;

#endif
