// Where the work was done: on the host, on one thread, or spread over teams and threads.
// Work is counted in stores, which in unoptimised code include every loop counter and temporary.
#ifndef OFFLAB_INSPECT_SPREAD_H
#define OFFLAB_INSPECT_SPREAD_H

#include "inspect/device/launch.h"
#include "inspect/openmp/team.h"

Kernel *spread_kernel(Site *site); // counts a launch
void spread_threads_joined(const Team *team, const Fiber *threads);
void spread_teams_joined(const League *league, const Fiber *teams, int count);
void spread_kernel_ended(const Launch *launch, const Fiber *fiber);
void spread_library_worked(size_t bytes);
void spread_copied(size_t bytes);

void spread_host_worked(uint64_t work);
void spread_host_accessed(const char *address, size_t bytes, int kind);
void spread_forget_store(void); // memory has been freed

// If the racing teams, or threads, are all doing the same work, reports that as the cause.
void spread_explain_race(bool across_teams);
// Reports, if asked to, and starts afresh.
void spread_finish(bool judge);

// The line that was most often seen running.
Site *samples_busiest(void);
void samples_forget(void);

#endif
